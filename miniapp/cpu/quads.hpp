/// Moves quads, which lie anywhere in memory, to and from vectors that hold one number of each.
///
/// A gather instruction makes a load for every number. Here a quad, or in double precision half of
/// one, is loaded whole into a 128-bit block of a vector, and the blocks are then transposed.
///
/// Highway compiles this header once for each instruction set, which the guard allows for.
#if defined(MDPERF_QUADS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MDPERF_QUADS_HPP
#undef MDPERF_QUADS_HPP
#else
#define MDPERF_QUADS_HPP
#endif

#include <hwy/highway.h>

#include "miniapp/cpu/pair_list.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Operations that the scalar target lacks are called without hn::, so that they are looked up only
// where they are used.
template <class Real>
struct Quads {
  using Tag = hn::CappedTag<Real, most_lanes>;
  using Vector = hn::Vec<Tag>;
  static constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag()));

  /// Lane n of `rows[c]` becomes number c of the quad of `partners[n]`.
  static HWY_INLINE void gather(const Quad<Real>* quads, const Partner* partners,
                                Vector (&rows)[4]) {
    const auto* const numbers = reinterpret_cast<const Real*>(quads);
    for (int m = 0; m < 4; ++m) {
      rows[m] = load_blocks(Tag(), numbers + part_of(m), partners + m % per_block);
    }
    transpose(rows);
  }

  /// Adds to the first three numbers of those quads, which must all differ.
  static HWY_INLINE void add(const Vector (&values)[3], Quad<Real>* quads,
                             const Partner* partners) {
    Vector rows[4] = {values[0], values[1], values[2], hn::Zero(Tag())};
    transpose(rows);
    auto* const to = reinterpret_cast<Real*>(quads);
    // If it knew these to be equal, GCC would spend an instruction on each quad's address.
    const Real* from = to;
    asm("" : "+r"(from));
    add_blocks(Tag(), rows, from, to, partners);
  }

  /// Subtracts the sum of each vector's lanes from the first three numbers of a quad.
  static HWY_INLINE void subtract_sums(const Vector (&values)[3], Quad<Real>& quad) {
    const Tag d;
    if constexpr (per_block == 1) {
      for (int c = 0; c < 3; ++c) quad[c] -= hn::GetLane(values[c]);
    } else {
      const auto subtract = [](Vector sums, Real* to) HWY_ATTR {
        hn::StoreU(hn::Sub(hn::LoadU(BlockTag(), to), fold(Tag(), sums)), BlockTag(), to);
      };
      const Vector xy = add_interleaved(d, values[0], values[1]);
      const Vector z = add_interleaved(d, values[2], hn::Zero(d));
      if constexpr (per_block == 2) {
        subtract(xy, quad.data());
        subtract(z, quad.data() + 2);
      } else {
        const auto [low, high] = interleave_pairs(xy, z);
        subtract(hn::Add(low, high), quad.data());
      }
    }
  }

 private:
  static constexpr int per_block = std::min<int>(lanes, 16 / sizeof(Real));
  using BlockTag = hn::CappedTag<Real, per_block>;
  struct Two {
    Vector low, high;
  };

  /// Where the part of a quad starts that vector `m` holds before it is transposed.
  static constexpr int part_of(int m) { return m / per_block * per_block; }

  template <class D>
  static HWY_INLINE hn::Vec<D> load_blocks(D d, const Real* numbers, const Partner* partners) {
    if constexpr (hn::MaxLanes(D()) > per_block) {
      const hn::Half<D> half;
      return Combine(d, load_blocks(half, numbers, partners + hn::MaxLanes(half)),
                     load_blocks(half, numbers, partners));
    } else {
      return hn::LoadU(d, numbers + *partners);
    }
  }

  template <class D>
  static HWY_INLINE void add_blocks(D d, const hn::Vec<D> (&rows)[4], const Real* from, Real* to,
                                    const Partner* partners) {
    if constexpr (hn::MaxLanes(D()) > per_block) {
      const hn::Half<D> half;
      hn::Vec<decltype(half)> low[4], high[4];
      for (int m = 0; m < 4; ++m) {
        high[m] = UpperHalf(half, rows[m]);
        low[m] = hn::LowerHalf(half, rows[m]);
      }
      add_blocks(half, low, from, to, partners);
      add_blocks(half, high, from, to, partners + hn::MaxLanes(half));
    } else {
      // The loads come before the stores, for a core that does not speculate past a store.
      std::size_t places[4];
      hn::Vec<D> results[4];
      for (int m = 0; m < 4; ++m) {
        places[m] = std::size_t{partners[m % per_block]} + part_of(m);
        results[m] = hn::Add(hn::LoadU(d, from + places[m]), rows[m]);
      }
      for (int m = 0; m < 4; ++m) hn::StoreU(results[m], d, to + places[m]);
    }
  }

  /// Within each block.
  template <class V>
  static HWY_INLINE void transpose(V (&rows)[4]) {
    if constexpr (per_block > 1) {
      const Tag d;
      const V a = InterleaveLower(d, rows[0], rows[1]);
      const V b = InterleaveUpper(d, rows[0], rows[1]);
      const V c = InterleaveLower(d, rows[2], rows[3]);
      const V e = InterleaveUpper(d, rows[2], rows[3]);
      const Two first = per_block == 2 ? Two{a, b} : interleave_pairs(a, c);
      const Two second = per_block == 2 ? Two{c, e} : interleave_pairs(b, e);
      rows[0] = first.low;
      rows[1] = first.high;
      rows[2] = second.low;
      rows[3] = second.high;
    }
  }

  /// Takes 64 bits from each in turn.
  template <class V>
  static HWY_INLINE Two interleave_pairs(V a, V b) {
    const hn::Repartition<double, Tag> wide;
    return {hn::BitCast(Tag(), InterleaveLower(wide, hn::BitCast(wide, a), hn::BitCast(wide, b))),
            hn::BitCast(Tag(), InterleaveUpper(wide, hn::BitCast(wide, a), hn::BitCast(wide, b)))};
  }

  template <class D>
  static HWY_INLINE hn::Vec<D> add_interleaved(D d, hn::Vec<D> a, hn::Vec<D> b) {
    return hn::Add(InterleaveLower(d, a, b), InterleaveUpper(d, a, b));
  }

  /// Adds up a vector's blocks.
  template <class D>
  static HWY_INLINE auto fold(D /*d*/, hn::Vec<D> values) {
    if constexpr (hn::MaxLanes(D()) > per_block) {
      const hn::Half<D> half;
      return fold(half, hn::Add(hn::LowerHalf(half, values), UpperHalf(half, values)));
    } else {
      return values;
    }
  }
};

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
