/// What the kernel asks of an interaction. It hands over the tiles of one cluster in batches, and
/// makes three passes over each batch:
///
///     terms.keep(tile, i, r2, cutoff2);   // for each of the cluster's atoms in each tile
///     terms.evaluate(batch, totals);
///     terms.force_over_r(tile, i);        // likewise; 0 for a pair out of range
///
/// In one pass a tile's chain of dependent instructions is too long for the core to overlap enough
/// tiles, and with AVX2 its numbers do not fit in the registers.
#if defined(MDPERF_BATCH_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MDPERF_BATCH_HPP
#undef MDPERF_BATCH_HPP
#else
#define MDPERF_BATCH_HPP
#endif

#include "miniapp/cpu/cluster_lanes.hpp"
#include "miniapp/cpu/pair_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

inline constexpr int batch_partners = 512;
inline constexpr int batch_pairs = batch_partners * cluster_size;

/// Separation 3, its square 5, and 6 for each atom's sum.
inline constexpr double geometry_flops = 20;

/// Four vectors for each tile of a batch: one for each of the cluster's atoms, or for each number
/// of the partners' quads.
template <class Real>
struct TileValues {
  using T = Tile<Real>;
  using Vector = typename T::Vector;
  alignas(64) Real values[batch_pairs];

  HWY_INLINE Vector operator[](std::ptrdiff_t n) const {
    return hn::Load(typename T::Tag(), values + n * T::lanes);
  }
  HWY_INLINE void set(std::ptrdiff_t n, Vector vector) {
    hn::Store(vector, typename T::Tag(), values + n * T::lanes);
  }
  HWY_INLINE Vector operator()(std::ptrdiff_t tile, int row) const {
    return (*this)[tile * cluster_size + row];
  }
  HWY_INLINE void set(std::ptrdiff_t tile, int row, Vector vector) {
    set(tile * cluster_size + row, vector);
  }
};

template <class Real>
struct Batch {
  int first_slot;  ///< Of the cluster.
  const Partner* partners;
  int tiles;
  int leading_tiles;  ///< Those that hold the entry's leading partners.
  /// The first `partner_numbers` of the partners' quads, centred on the cluster by the first pass.
  TileValues<Real>& gathered;

  [[nodiscard]] int vectors() const { return tiles * cluster_size; }
  [[nodiscard]] double pairs() const { return tiles * Tile<Real>::pairs; }
};

template <class Vector>
HWY_INLINE double sum_of_lanes(Vector vector) {
  return hn::GetLane(hn::SumOfLanes(hn::DFromV<Vector>(), vector));
}

/// x86 estimates an inverse root to 12 bits or more, so one Newton step completes a float.
template <class Real>
inline constexpr bool estimates_roots = HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4 && sizeof(Real) == 4;

template <class Vector>
HWY_INLINE Vector inverse_root(Vector x) {
  const hn::DFromV<Vector> d;
  if constexpr (estimates_roots<hn::TFromV<Vector>>) {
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
