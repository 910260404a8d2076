/// The stages of a search, for a back end that does not hand its atoms to the host for it.
#pragma once

#include "miniapp/halo.hpp"
#include "miniapp/load_balance.hpp"
#include "miniapp/migration.hpp"

namespace mdperf::md {

/// A search calls these in the order below. Each stage does what its namesake does on the host.
class KeptAtoms {
 public:
  /// Takes the rank's own atoms as they are after a step's move.
  virtual void collect() = 0;
  /// Only if the load is balanced, and before the walls move.
  [[nodiscard]] virtual LoadCensus take_census() = 0;
  /// Adds `shift` to every position first.
  [[nodiscard]] virtual Motion wrap_atoms(const Vec3& shift) = 0;
  /// Collective, as is the next.
  virtual void migrate() = 0;
  virtual void import_ghosts(Halo& halo) = 0;
  /// Returns how many are this rank's.
  virtual std::size_t assign_terms() = 0;
  virtual void search_pairs() = 0;

  [[nodiscard]] virtual std::size_t own_atoms() const = 0;

 protected:
  ~KeptAtoms() = default;
};

}  // namespace mdperf::md
