/// The sixteen atom pairs of two clusters, laid over SIMD vectors of any width.
///
/// Pair p = 4 i + j sits in lane p % lanes of vector p / lanes. So with eight lanes, the first
/// vector pairs i-atoms 0 and 1 with all four j-atoms. One list thus serves every instruction set.
///
/// Highway compiles this header once for each instruction set, which the guard allows for.
#if defined(MDPERF_TILE_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MDPERF_TILE_HPP
#undef MDPERF_TILE_HPP
#else
#define MDPERF_TILE_HPP
#endif

#include <hwy/highway.h>

#include "miniapp/cpu/cluster.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Operations that the scalar target lacks are called without hn::, so that they are looked up only
// where they are used.
template <class Real>
struct Tile {
  using Tag = hn::CappedTag<Real, tile_pairs>;
  using Vector = hn::Vec<Tag>;
  using Row = md::Row<Real>;
  static constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag()));
  static constexpr int vectors = tile_pairs / lanes;
  /// Vectors that the four j-atoms take. Vector k holds the j-atoms of piece k % pieces.
  static constexpr int pieces = lanes >= cluster_size ? 1 : cluster_size / lanes;

  /// The i-atoms' values, as vector `k` needs them.
  static HWY_INLINE Vector load_i(const Row& row, int k) {
    const int first = k * lanes / cluster_size;
    Vector values = hn::Set(Tag(), row[first]);
    for (int i = 1; i < lanes / cluster_size; ++i) {
      values = hn::IfThenElse(hn::FirstN(Tag(), static_cast<std::size_t>(i) * cluster_size), values,
                              hn::Set(Tag(), row[first + i]));
    }
    return values;
  }

  static HWY_INLINE Vector load_j(const Row& row, int piece) {
    if constexpr (lanes <= cluster_size) {
      return hn::LoadU(Tag(), row.data() + piece * lanes);
    } else if constexpr (sizeof(Row) == 16) {
      return hn::LoadDup128(Tag(), row.data());
    } else {
      const auto half = hn::LoadU(hn::Half<Tag>(), row.data());
      return Combine(Tag(), half, half);
    }
  }

  /// The lanes of vector `k` that are set, as bits of a tile's sixteen.
  static HWY_INLINE unsigned bits_of(hn::Mask<Tag> mask, int k) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(Tag(), mask, bytes);
    return static_cast<unsigned>(bytes[0] | bytes[1] << 8) << (k * lanes);
  }

  /// Subtracts from each j-atom the sum of its lanes. All loads come before the stores, which a
  /// core that does not speculate past stores needs in order to overlap them.
  static HWY_INLINE void subtract_from_j(const Vector (&values)[3][pieces],
                                         Cluster<Real>& cluster) {
    const hn::CappedTag<Real, cluster_size> d;
    hn::Vec<decltype(d)> results[3][pieces];
    for (int c = 0; c < 3; ++c) {
      for (int p = 0; p < pieces; ++p) {
        results[c][p] = hn::Sub(hn::LoadU(d, &cluster[c][p * lanes]), fold(Tag(), values[c][p]));
      }
    }
    for (int c = 0; c < 3; ++c) {
      for (int p = 0; p < pieces; ++p) hn::StoreU(results[c][p], d, &cluster[c][p * lanes]);
    }
  }

  static HWY_INLINE void add_to_j(Vector values, int piece, Row& row) {
    const hn::CappedTag<Real, cluster_size> d;
    Real* const sums = &row[piece * lanes];
    hn::StoreU(hn::Add(hn::LoadU(d, sums), fold(Tag(), values)), d, sums);
  }

  /// Adds to each i-atom the sum of its lanes.
  static HWY_INLINE void add_to_i(const Vector (&values)[vectors], Row& row) {
    if constexpr (lanes < cluster_size) {
      Real pairs[tile_pairs];
      for (int k = 0; k < vectors; ++k) hn::StoreU(values[k], Tag(), pairs + k * lanes);
      for (int p = 0; p < tile_pairs; ++p) row[p / cluster_size] += pairs[p];
    } else {
      const hn::CappedTag<Real, cluster_size> four;
      hn::StoreU(hn::Add(hn::LoadU(four, row.data()), sum_in_fours(values)), four, row.data());
    }
  }

 private:
  /// Adds the halves of a vector until at most four lanes are left.
  template <class D>
  static HWY_INLINE auto fold(D /*d*/, hn::Vec<D> values) {
    if constexpr (hn::MaxLanes(D()) > cluster_size) {
      const hn::Half<D> half;
      return fold(half, hn::Add(hn::LowerHalf(half, values), UpperHalf(half, values)));
    } else {
      return values;
    }
  }

  /// The sums of adjacent lanes of `low`, followed by those of `high`.
  template <class D>
  static HWY_INLINE hn::Vec<D> sum_adjacent(D d, hn::Vec<D> low, hn::Vec<D> high) {
    return hn::Add(ConcatEven(d, high, low), ConcatOdd(d, high, low));
  }

  template <class D>
  static HWY_INLINE auto sum_adjacent(D /*d*/, hn::Vec<D> values) {
    const hn::Half<D> half;
    return sum_adjacent(half, hn::LowerHalf(half, values), UpperHalf(half, values));
  }

  static HWY_INLINE auto sum_in_fours(const Vector (&values)[vectors]) {
    const Tag d;
    if constexpr (vectors == 4) {
      return sum_adjacent(d, sum_adjacent(d, values[0], values[1]),
                          sum_adjacent(d, values[2], values[3]));
    } else if constexpr (vectors == 2) {
      return sum_adjacent(d, sum_adjacent(d, values[0], values[1]));
    } else {
      return sum_adjacent(hn::Half<Tag>(), sum_adjacent(d, values[0]));
    }
  }
};

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
