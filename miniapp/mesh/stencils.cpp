// Each thread spreads onto planes of its own, and takes from an atom that straddles two threads
// only its own part. So nothing is shared or summed afterwards, and each point receives its
// charges in the same order however many threads there are.
#include "miniapp/mesh/stencils.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "miniapp/mesh/counted.hpp"
#include "miniapp/mesh/ewald.hpp"
#include "miniapp/mesh/spline.hpp"
#include "miniapp/vectorised.hpp"

namespace mdperf::md {
namespace {

/// A spline's vector is no wider than 256 bits, except for high orders in double precision.
template <int candidate = lowest_order>
void with_constant_order(int order, const auto& loop) {
  if (order == candidate) {
    vectorised<256>([&] { loop(std::integral_constant<int, candidate>()); });
  } else if constexpr (candidate < highest_order) {
    with_constant_order<candidate + 1>(order, loop);
  }
}

int point_below(auto coordinate, int points) {
  return std::min(static_cast<int>(coordinate), points - 1);
}

/// For one atom, with vectors of `lanes`.
double weight_flops(int order, int lanes) { return 3 + 3 * 2 * (order - 1) * lanes; }
double spread_flops(int order, int lanes) { return lanes * (1 + order + 2 * order * order); }
double gather_flops(int order, int lanes) {
  const int slopes = 3 * 2 * (order - 2) * lanes;
  return slopes + lanes * (4 * order * order + 4 * order + 6) + 12;
}

}  // namespace

template <class Real>
template <int order>
void Stencils<Real>::compute_weights(std::span<const Quad<Real>> atoms, IndexRun share) {
  using Lanes = SplineLanes<Real, order>;
  const Grid points = grid_.points();
  const int row_stride = grid_.row_stride();

  const int* const items = by_plane_.items.data();
  Stencil* const stencils = stencils_.data();
  Real* const weights = weights_.data();
  for (std::ptrdiff_t i = share.first; i < share.first + share.count; ++i) {
    const Quad<Real>& atom = atoms[items[i]];
    Grid below{};
    for (int d = 0; d < 3; ++d) {
      below[d] = point_below(atom[d], points[d]);
      const Real fraction = stencils[i].fractions[d] = atom[d] - static_cast<Real>(below[d]);
      typename Lanes::Vector values;
      Lanes::template evaluate<0>(values, fraction);
      Lanes::store(values, weights + (3 * i + d) * Lanes::lanes);
    }
    stencils[i].fractions[3] = atom[3];
    stencils[i].corner = below[1] * row_stride + below[2];
  }
}

template <class Real>
template <int order>
void Stencils<Real>::spread_planes(int first, int end) {
  using Lanes = SplineLanes<Real, order>;
  using Vector = typename Lanes::Vector;
  const std::ptrdiff_t row_stride = grid_.row_stride();
  const std::ptrdiff_t plane_stride = grid_.plane_stride();
  const Stencil* const stencils = stencils_.data();
  const Real* const weights = weights_.data();
  int cleared = first;
  for (int x = std::max(0, first - order + 1); x < std::min(end, grid_.points()[0]); ++x) {
    const int low = std::max(0, first - x);
    const int high = std::min(order, end - x);
    // Clearing a plane just before its first use leaves it in the cache.
    for (; cleared < x + high; ++cleared) std::fill_n(grid_.row(cleared, 0), plane_stride, Real{0});
    Real* const plane = grid_.row(x, 0);
    const std::ptrdiff_t last = by_plane_.starts[x + 1];
    for (std::ptrdiff_t atom = by_plane_.starts[x]; atom < last; ++atom) {
      const Real* const along_x = weights + atom * 3 * Lanes::lanes;
      const Real* const along_y = along_x + Lanes::lanes;
      Vector along_z;
      Lanes::load(along_z, along_y + Lanes::lanes);
      along_z *= stencils[atom].fractions[3];
      Vector face[order];  // NOLINT(*-avoid-c-arrays): std::array would drop the vector attribute.
      for (int j = 0; j < order; ++j) face[j] = along_y[j] * along_z;
      Real* const corner = plane + stencils[atom].corner;
      for (int i = low; i < high; ++i) {
        const Real weight = along_x[i];
        for (int j = 0; j < order; ++j) {
          Real* const row = corner + i * plane_stride + j * row_stride;
          Vector charge;
          Lanes::load(charge, row);
          Lanes::store(charge + weight * face[j], row);
        }
      }
    }
  }
}

template <class Real>
template <int order>
void Stencils<Real>::gather_atoms(IndexRun atoms, std::span<Quad<Real>> forces) const {
  using Lanes = SplineLanes<Real, order>;
  using Vector = typename Lanes::Vector;
  const std::ptrdiff_t row_stride = grid_.row_stride();
  const std::ptrdiff_t plane_stride = grid_.plane_stride();
  const typename Lanes::Four scale{static_cast<Real>(1 / spacing_[0]),
                                   static_cast<Real>(1 / spacing_[1]),
                                   static_cast<Real>(1 / spacing_[2])};
  int x = 0;
  for (std::ptrdiff_t atom = atoms.first; atom < atoms.first + atoms.count; ++atom) {
    while (by_plane_.starts[x + 1] <= atom) ++x;
    const Stencil& stencil = stencils_[atom];
    const Real* const along_x = &weights_[atom * 3 * Lanes::lanes];
    const Real* const along_y = along_x + Lanes::lanes;
    Vector along_z, slope_x, slope_y, slope_z;
    Lanes::load(along_z, along_y + Lanes::lanes);
    Lanes::template evaluate<1>(slope_x, stencil.fractions[0]);
    Lanes::template evaluate<1>(slope_y, stencil.fractions[1]);
    Lanes::template evaluate<1>(slope_z, stencil.fractions[2]);

    // The sums run over x and y, and leave z in the lanes.
    const Real* const corner = grid_.row(x, 0) + stencil.corner;
    // NOLINTNEXTLINE(*-avoid-c-arrays): std::array would drop the vector attribute.
    Vector gradient[3]{};
    for (int j = 0; j < order; ++j) {
      Vector value{}, by_x{};
      for (int i = 0; i < order; ++i) {
        Vector potential;
        Lanes::load(potential, corner + i * plane_stride + j * row_stride);
        value = i == 0 ? along_x[i] * potential : value + along_x[i] * potential;
        by_x = i == 0 ? slope_x[i] * potential : by_x + slope_x[i] * potential;
      }
      gradient[0] += along_y[j] * by_x;
      gradient[1] += slope_y[j] * value;
      gradient[2] += along_y[j] * value;
    }
    gradient[0] *= along_z;
    gradient[1] *= along_z;
    gradient[2] *= slope_z;
    typename Lanes::Four force, sums;
    Real* const target = forces[by_plane_.items[atom]].data();
    std::memcpy(&force, target, sizeof force);
    Lanes::sum_each(gradient, sums);
    force -= stencil.fractions[3] * scale * sums;
    std::memcpy(target, &force, sizeof force);
  }
}

/// The threads' first planes, and then the end, such that each has about as many charges to add.
template <class Real>
std::vector<int> Stencils<Real>::divide_planes() const {
  const std::vector<int>& starts = by_plane_.starts;
  const auto atoms_below = [&](int x) { return starts[std::clamp(x, 0, grid_.points()[0])]; };
  const double per_thread = 1.0 * order_ * starts.back() / threads_;
  std::vector<int> edges{0};
  double done = 0;
  for (int x = 0; x < grid_.planes() && std::ssize(edges) < threads_; ++x) {
    const int load = atoms_below(x + 1) - atoms_below(x + 1 - order_);
    if (x > 0 && done + load / 2.0 > per_thread * static_cast<double>(edges.size())) {
      edges.push_back(x);
    }
    done += load;
  }
  edges.push_back(grid_.planes());
  return edges;
}

template <class Real>
void Stencils<Real>::spread(std::span<const Quad<Real>> atoms) {
  static const RegionLabel splines("PME splines", Phase::pme_spread);
  static const RegionLabel spreading("PME spread", Phase::pme_spread);
  const int lanes = lanes_for(order_);
  const std::size_t stencil_bytes = sizeof(Stencil) + 3 * lanes * sizeof(Real);
  const auto count = static_cast<double>(atoms.size());
  {
    Region region(splines);
    const int planes = grid_.points()[0];
    by_plane_.fill(static_cast<int>(atoms.size()), planes, threads_,
                   [=](int i) { return point_below(atoms[i][0], planes); });
    stencils_.resize(atoms.size());
    weights_.resize(atoms.size() * 3 * lanes);
#pragma omp parallel for num_threads(threads_) schedule(static)
    for (int thread = 0; thread < threads_; ++thread) {
      const IndexRun share = share_of(static_cast<int>(atoms.size()), threads_, thread);
      with_constant_order(order_, [&](auto order) { compute_weights<order()>(atoms, share); });
    }
    Work work = streaming(atoms.size(), weight_flops(order_, lanes),
                          3 * sizeof(Quad<Real>) + 2 * sizeof(int) + stencil_bytes);
    work.useful_flops = count * weight_flops(order_, order_);
    region.count(work);
  }
  Region region(spreading);
  const std::vector<int> edges = divide_planes();
#pragma omp parallel for num_threads(threads_) schedule(static)
  for (std::size_t part = 1; part < edges.size(); ++part) {
    with_constant_order(order_,
                        [&](auto order) { spread_planes<order()>(edges[part - 1], edges[part]); });
  }
  const double streamed = count * static_cast<double>(stencil_bytes) +
                          1.0 * grid_.planes() * grid_.plane_stride() * sizeof(Real);
  region.count({count * spread_flops(order_, lanes), count * spread_flops(order_, order_),
                streamed + 2 * count * order_ * order_ * lanes * sizeof(Real), streamed});
}

template <class Real>
void Stencils<Real>::gather(std::span<Quad<Real>> forces) {
  static const RegionLabel label("PME gather", Phase::pme_gather);
  Region region(label);
  const int count = by_plane_.starts.back();
#pragma omp parallel for num_threads(threads_) schedule(static)
  for (int thread = 0; thread < threads_; ++thread) {
    with_constant_order(order_, [&](auto order) {
      gather_atoms<order()>(share_of(count, threads_, thread), forces);
    });
  }
  const int lanes = lanes_for(order_);
  const double of_atoms = resident_bytes() + 2.0 * count * sizeof(Quad<Real>);
  region.count({count * gather_flops(order_, lanes), count * gather_flops(order_, order_),
                of_atoms + 1.0 * count * order_ * order_ * lanes * sizeof(Real),
                of_atoms + 1.0 * grid_.planes() * grid_.plane_stride() * sizeof(Real)});
}

template <class Real>
double Stencils<Real>::resident_bytes() const {
  return bytes_in(by_plane_.items, stencils_, weights_);
}

template class Stencils<float>;
template class Stencils<double>;

}  // namespace mdperf::md
