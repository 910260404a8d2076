/// The all-to-all between two stages of the FFT, among the ranks that lie in a line along x or y.
#pragma once

#include <vector>

#include "miniapp/communicator.hpp"
#include "miniapp/mesh/waves.hpp"

namespace mdperf::md {

/// Makes dimension `d` whole on every rank, and splits dimension `d + 1` in its place.
template <class Real>
class Transpose {
 public:
  /// Collective.
  Transpose(const Communicator& ranks, const Partition& partition, int d, const Waves<Real>& before,
            int threads);

  /// If `d` is not split, this is `before` itself, and nothing moves.
  [[nodiscard]] const Waves<Real>& after() const { return after_; }
  void forward();
  void backward();

  [[nodiscard]] double resident_bytes() const;

 private:
  void copy_pieces(bool packs);

  Communicator line_;
  int d_;
  int threads_;
  Waves<Real> before_;
  Waves<Real> after_;
  std::vector<Waves<Real>> pieces_;  ///< Of `before_`, one for each rank.
  std::vector<int> packed_starts_{0};
  std::vector<int> after_starts_{0};
  std::vector<std::complex<Real>> packed_;
  std::vector<std::complex<Real>> storage_;
};

}  // namespace mdperf::md
