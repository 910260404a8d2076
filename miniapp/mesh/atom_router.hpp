/// Brings each atom to the rank that owns the grid point below it, and its force back.
#pragma once

#include <span>
#include <vector>

#include "miniapp/communicator.hpp"
#include "miniapp/mesh/buckets.hpp"

namespace mdperf::md {

template <class Real>
class AtomRouter {
 public:
  AtomRouter(const Communicator& ranks, const Partition& partition, const Vec3& box, int threads);

  /// The atoms of this rank's points, measured in grid spacings from its first point. Rounding may
  /// put one on the upper edge, but none lies beyond.
  std::span<const Quad<Real>> deliver(std::span<const Quad<Real>> atoms, const Vec3& origin);
  /// Where to add the forces on the delivered atoms, for `bring_back` to get them into `forces`.
  std::span<Quad<Real>> force_target(std::span<Quad<Real>> forces);
  void bring_back(std::span<Quad<Real>> forces);

  [[nodiscard]] double resident_bytes() const;

 private:
  /// Who has a grid plane: the term that it adds to the rank, and the first plane of that rank.
  struct Owner {
    int rank = 0;
    int first = 0;
  };

  void locate(std::span<const Quad<Real>> atoms, const Vec3& origin);

  const Communicator& ranks_;
  Grid points_;
  Vec3 box_;
  int threads_;
  std::array<std::vector<Owner>, 2> owners_;
  std::vector<Quad<Real>> located_;
  std::vector<int> destinations_;
  Buckets by_destination_;
  std::vector<int> arrival_starts_;
  std::vector<Quad<Real>> departures_;  ///< This and `arrivals_` hold atoms, and later forces.
  std::vector<Quad<Real>> arrivals_;
};

}  // namespace mdperf::md
