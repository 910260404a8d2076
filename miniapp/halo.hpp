/// Eighth-shell halo exchange (Bowers, Dror and Shaw, J. Chem. Phys. 124, 184109, 2006).
///
/// A rank imports only what lies within the list cut-off above its upper walls. One pulse in each
/// split dimension does it, since a pulse forwards the ghosts of the earlier ones.
#pragma once

#include <span>
#include <vector>

#include "miniapp/communicator.hpp"
#include "miniapp/decomposition.hpp"
#include "miniapp/halo_data.hpp"

namespace mdperf::md {

class Halo {
 public:
  /// Atoms may lie up to `overhang` outside their domain.
  Halo(const Communicator& ranks, const Domain& domain, double list_cutoff, double overhang);

  /// Chooses the atoms that the neighbours need until the next search, and returns the ghosts.
  std::vector<Ghost> import_ghosts(std::span<const Atom> home);
  /// Copies the field from atoms to their ghosts, or adds it from ghosts to their atoms.
  void exchange(Field field, HaloData& data) const;

 private:
  struct Pulse {
    int index = 0;
    int dimension = 0;
    int lower = 0;
    int upper = 0;
    Vec3 shift{};  ///< From this rank's frame to the lower neighbour's.
    std::vector<int> exported;
    std::vector<int> imported;

    [[nodiscard]] Parcel exports() const { return {2 * index, exported}; }
    [[nodiscard]] Parcel imports() const { return {2 * index + 1, imported}; }
  };

  [[nodiscard]] bool is_needed_below(const Vec3& position, std::int64_t zone, int dimension) const;

  const Communicator& ranks_;
  Vec3 half_size_;
  double list_cutoff_;
  double overhang_;
  std::vector<Pulse> pulses_;
};

}  // namespace mdperf::md
