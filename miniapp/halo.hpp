/// Halo exchange by the eighth-shell or the half-shell method (Bowers, Dror and Shaw, J. Chem.
/// Phys. 124, 184109, 2006).
///
/// In the eighth shell, a rank imports only what lies within the list cut-off above its upper
/// walls. One pulse down each split dimension does it, since a pulse forwards the ghosts of the
/// earlier dimensions. The half shell also forwards those ghosts up, which brings a rank the 13
/// neighbours whose first offset is positive, in five pulses.
#pragma once

#include <span>
#include <vector>

#include "miniapp/communicator.hpp"
#include "miniapp/decomposition.hpp"
#include "miniapp/halo_data.hpp"

namespace mdperf::md {

class Halo {
 public:
  struct Pulse {
    int index = 0;
    int dimension = 0;
    int step = 0;  ///< -1 if the positions go down, 1 if up.
    int to = 0;
    int from = 0;
    Vec3 shift{};  ///< From this rank's frame to the receiver's.
    std::vector<int> exported;
    std::vector<int> imported;

    [[nodiscard]] Parcel exports() const { return {2 * index, exported}; }
    [[nodiscard]] Parcel imports() const { return {2 * index + 1, imported}; }
  };

  /// Atoms may lie up to `overhang` outside their domain, whose walls may move before each import.
  Halo(const Communicator& ranks, const Domain& domain, double list_cutoff, double overhang);

  /// Chooses the atoms that the neighbours need until the next search, and returns the ghosts.
  std::vector<Ghost> import_ghosts(std::span<const Atom> home);
  /// In its place, for a back end that chooses them itself: the pulses between the present walls,
  /// with no atoms.
  std::span<const Pulse> renew_pulses();
  /// Copies the field from atoms to their ghosts, or adds it from ghosts to their atoms.
  void exchange(Field field, HaloData& data) const;

 private:
  [[nodiscard]] bool is_needed(const Vec3& position, const Pulse& pulse) const;
  [[nodiscard]] std::int64_t zone_after(std::int64_t zone, const Pulse& pulse) const;
  void send_ahead(Field field, HaloData& data, const Pulse& pulse) const;

  const Communicator& ranks_;
  const Domain& domain_;
  Vec3 extent_{};  ///< How far from the centre the rank's own atoms may lie.
  double list_cutoff_;
  double overhang_;
  std::vector<Pulse> pulses_;
};

}  // namespace mdperf::md
