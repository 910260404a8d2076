/// A tile is a cluster's four atoms against as many partners as a vector has lanes: 4 x 16 with
/// AVX-512 in single precision, 4 x 8 with AVX2, and 4 x 4 with NEON or SSE4.
#if defined(MDPERF_TILE_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MDPERF_TILE_HPP
#undef MDPERF_TILE_HPP
#else
#define MDPERF_TILE_HPP
#endif

#include <bit>

#include "miniapp/cpu/quads.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

inline constexpr double distance_flops = 8;

/// For each byte, the numbers of its set bits. Highway's Compress has such a table, but with GCC
/// its version 1.0 copies it to the stack in every call.
alignas(32) inline constexpr auto set_bits = [] {
  std::array<std::array<std::uint32_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned bits = byte, n = 0; bits != 0; bits &= bits - 1) {
      table[byte][n++] = std::countr_zero(bits);
    }
  }
  return table;
}();

template <class Real>
struct Tile : Quads<Real> {
  using typename Quads<Real>::Tag;
  using typename Quads<Real>::Vector;
  using Quads<Real>::lanes;
  using IndexTag = hn::Rebind<std::uint32_t, Tag>;
  using Indices = hn::Vec<IndexTag>;
  static constexpr int pairs = cluster_size * lanes;

  static constexpr int needed_for(int partners) {
    return static_cast<int>(static_cast<unsigned>(partners + lanes - 1) / lanes);
  }

  /// Bit n is lane n of a mask.
  template <class D>
  static HWY_INLINE unsigned bits_of(D d, hn::Mask<D> mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(d, mask, bytes);
    if constexpr (lanes <= 8) return bytes[0];
    return std::bit_cast<std::uint16_t>(std::array{bytes[0], bytes[1]});
  }

  /// The bits of the first `count` lanes, or of all if it is larger. It is not negative.
  static HWY_INLINE unsigned first_bits(int count) { return (1U << std::min(count, lanes)) - 1; }

  /// Appends the lanes whose bits are set. `out` needs room for all.
  static HWY_INLINE std::uint32_t* append(Indices values, unsigned bits, std::uint32_t* out) {
    const IndexTag d;
    if constexpr (lanes > 8) {
      const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(std::uint64_t{bits});
      values = hn::CompressBits(values, bytes.data());
    } else if constexpr (lanes > 1) {
      values = TableLookupLanes(values, SetTableIndices(d, set_bits[bits].data()));
    }
    hn::StoreU(values, d, out);
    return out + hwy::PopCount(bits);
  }
};

/// The partners in as many consecutive slots as a vector of floats has lanes.
HWY_INLINE Tile<float>::Indices partners_from(int slot) {
  const Tile<float>::IndexTag d;
  return hn::Add(hn::Mul(hn::Iota(d, 0), hn::Set(d, numbers_per_slot)),
                 hn::Set(d, static_cast<Partner>(slot) * numbers_per_slot));
}

/// Adds an entry whose partners have been written from the list's size up to `end`. The padding
/// suits either precision.
HWY_INLINE void add_entry(PairList& list, ListEntry entry, Partner* end) {
  using T = Tile<float>;
  entry.first = list.size;
  entry.count = static_cast<int>(end - (list.partners.data() + entry.first));
  if (entry.count == 0) return;
  list.entries.push_back(entry);
  hn::StoreU(partners_from(list.padding_slot), T::IndexTag(), end);
  list.size += T::needed_for(entry.count) * T::lanes;
}

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
