/// What the kernel asks of an interaction. It hands over the tiles of one i-cluster in batches, as
/// vectors numbered from 0, and makes three passes over each batch:
///
///     terms.keep(n, r2, cutoff2);   // for each vector, with its squared distances
///     terms.evaluate(batch, totals);
///     terms.force_over_r(n);        // for each vector; 0 for a pair out of range
///
/// In one pass a tile's chain of dependent instructions is too long for the core to overlap enough
/// tiles. On Zen 3, Lennard-Jones takes a sixth less time this way, although the positions are
/// subtracted twice.
#if defined(MDPERF_BATCH_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MDPERF_BATCH_HPP
#undef MDPERF_BATCH_HPP
#else
#define MDPERF_BATCH_HPP
#endif

#include "miniapp/cpu/pair_kernel.hpp"
#include "miniapp/cpu/tile.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

inline constexpr int batch_tiles = 64;
inline constexpr int batch_pairs = batch_tiles * tile_pairs;

/// Separation 3, its square 5, and 6 for each atom's sum.
inline constexpr double geometry_flops = 20;

struct Batch {
  int i;
  const int* j;
  int tiles;
  IndexRange masks;  ///< In `Exclusions::masks`, for the leading tiles.

  [[nodiscard]] double pairs() const { return tiles * tile_pairs; }
};

/// One number for each pair of a batch.
template <class Real>
struct PairValues {
  using T = Tile<Real>;
  alignas(64) Real values[batch_pairs];

  HWY_INLINE typename T::Vector operator[](int n) const {
    return hn::Load(typename T::Tag(), values + n * T::lanes);
  }
  HWY_INLINE void set(int n, typename T::Vector vector) {
    hn::Store(vector, typename T::Tag(), values + n * T::lanes);
  }
};

template <class Vector>
HWY_INLINE double sum_of_lanes(Vector vector) {
  return hn::GetLane(hn::SumOfLanes(hn::DFromV<Vector>(), vector));
}

/// x86's estimate has 12 bits or more, so one Newton step completes a float.
template <class Vector>
HWY_INLINE Vector inverse_root(Vector x) {
  const hn::DFromV<Vector> d;
  if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4 && sizeof(hn::TFromV<Vector>) == 4) {
    const Vector guess = ApproximateReciprocalSqrt(x);
    const Vector error = hn::NegMulAdd(hn::Mul(x, guess), guess, hn::Set(d, 1));
    return hn::MulAdd(hn::Mul(guess, hn::Set(d, 0.5F)), error, guess);
  } else {
    return hn::Div(hn::Set(d, 1), hn::Sqrt(x));
  }
}

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
