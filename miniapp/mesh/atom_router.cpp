#include "miniapp/mesh/atom_router.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "miniapp/mesh/counted.hpp"

namespace mdperf::md {
namespace {

/// A position that has blown up lands on 0, so that the run lives to report it.
double wrap_into(double period, double value) {
  if (value >= 0 && value < period) return value;
  value -= period * std::floor(value / period);
  return value >= 0 && value < period ? value : 0;
}

}  // namespace

template <class Real>
AtomRouter<Real>::AtomRouter(const Communicator& ranks, const Partition& partition, const Vec3& box,
                             int threads)
    : ranks_(ranks), points_(partition.points), box_(box), threads_(threads) {
  for (int d = 0; d < 2; ++d) {
    for (int part = 0; part < partition.parts[d]; ++part) {
      const auto [first, count] = share_of(points_[d], partition.parts[d], part);
      owners_[d].resize(first + count, {d == 0 ? part * partition.parts[1] : part, first});
    }
  }
}

template <class Real>
void AtomRouter<Real>::locate(std::span<const Quad<Real>> atoms, const Vec3& origin) {
  static const RegionLabel label("PME locate", Phase::pme_spread);
  Region region(label);
  located_.resize(atoms.size());
  destinations_.resize(atoms.size());
  const Vec3 period{1.0 * points_[0], 1.0 * points_[1], 1.0 * points_[2]};
  const Vec3 scale{period[0] / box_[0], period[1] / box_[1], period[2] / box_[2]};
#pragma omp parallel for num_threads(threads_) schedule(static)
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    const auto along = [&](int d) {
      return wrap_into(period[d], (origin[d] + atoms[i][d]) * scale[d]);
    };
    const Vec3 at{along(0), along(1), along(2)};
    const Owner x = owners_[0][static_cast<int>(at[0])];
    const Owner y = owners_[1][static_cast<int>(at[1])];
    destinations_[i] = x.rank + y.rank;
    located_[i] = {static_cast<Real>(at[0] - x.first), static_cast<Real>(at[1] - y.first),
                   static_cast<Real>(at[2]), atoms[i][3]};
  }
  region.count(streaming(atoms.size(), 8, 2 * sizeof(Quad<Real>) + sizeof(int)));
}

template <class Real>
std::span<const Quad<Real>> AtomRouter<Real>::deliver(std::span<const Quad<Real>> atoms,
                                                      const Vec3& origin) {
  locate(atoms, origin);
  if (ranks_.size() == 1) return located_;

  static const RegionLabel label("PME redistribute atoms", Phase::pme_comm);
  Region region(label);
  by_destination_.fill(static_cast<int>(atoms.size()), ranks_.size(), threads_,
                       [&](int i) { return destinations_[i]; });
  const std::vector<int>& starts = by_destination_.starts;
  departures_.resize(atoms.size());
#pragma omp parallel for num_threads(threads_) schedule(static)
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    departures_[i] = located_[by_destination_.items[i]];
  }

  std::vector<int> counts(ranks_.size());
  for (int rank = 0; rank < ranks_.size(); ++rank) counts[rank] = starts[rank + 1] - starts[rank];
  counts = ranks_.all_to_all(counts);
  arrival_starts_.assign(counts.size() + 1, 0);
  std::partial_sum(counts.begin(), counts.end(), arrival_starts_.begin() + 1);
  arrivals_.resize(arrival_starts_.back());
  ranks_.all_to_all(departures_.data(), starts, arrivals_.data(), arrival_starts_);
  region.count(streaming(atoms.size(), 0, 2 * sizeof(Quad<Real>) + 4 * sizeof(int)));
  return arrivals_;
}

template <class Real>
std::span<Quad<Real>> AtomRouter<Real>::force_target(std::span<Quad<Real>> forces) {
  if (ranks_.size() == 1) return forces;
  std::ranges::fill(arrivals_, Quad<Real>{});
  return arrivals_;
}

template <class Real>
void AtomRouter<Real>::bring_back(std::span<Quad<Real>> forces) {
  if (ranks_.size() == 1) return;
  static const RegionLabel label("PME redistribute forces", Phase::pme_comm);
  Region region(label);
  ranks_.all_to_all(arrivals_.data(), arrival_starts_, departures_.data(), by_destination_.starts);
#pragma omp parallel for num_threads(threads_) schedule(static)
  for (std::size_t i = 0; i < departures_.size(); ++i) {
    for (int d = 0; d < 3; ++d) forces[by_destination_.items[i]][d] += departures_[i][d];
  }
  region.count(streaming(departures_.size(), 3, 3 * sizeof(Quad<Real>) + sizeof(int)));
}

template <class Real>
double AtomRouter<Real>::resident_bytes() const {
  return bytes_in(located_, destinations_, by_destination_.items, departures_, arrivals_);
}

template class AtomRouter<float>;
template class AtomRouter<double>;

}  // namespace mdperf::md
