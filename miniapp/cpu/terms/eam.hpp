/// The embedded-atom method's two passes over the pairs.
///
/// Only about two fifths of a tile's pairs are in range, and a table costs a load for each lane. So
/// the pairs in range are packed into full vectors, looked up, and put back.
#if defined(MDPERF_EAM_TERMS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MDPERF_EAM_TERMS_HPP
#undef MDPERF_EAM_TERMS_HPP
#else
#define MDPERF_EAM_TERMS_HPP
#endif

#include <algorithm>
#include <cstring>

#include "miniapp/cpu/terms/batch.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

template <class Real>
class PackedPairs {
  using T = Tile<Real>;
  using Vector = typename T::Vector;
  static constexpr typename T::Tag d{};

 public:
  /// The place 2, the cubic 6 and its slope 5.
  static constexpr double table_flops = 13;

  HWY_NOINLINE void pack(const TileValues<Real>& r2, int tiles, Real cutoff2) {
    const Vector limit = hn::Set(d, cutoff2);
    const typename T::IndexTag indices;
    std::uint32_t* end = places_;
    for (int n = 0; n < tiles * cluster_size; ++n) {
      const auto places = hn::Add(hn::Iota(indices, 0), hn::Set(indices, n * T::lanes));
      end = T::append(places, T::bits_of(d, hn::Lt(r2[n], limit)), end);
    }
    size = static_cast<int>(end - places_);
    vectors = (size + T::lanes - 1) / T::lanes;
    pick(r2, r, cutoff2);
    for (int n = 0; n < vectors; ++n) r.set(n, hn::Sqrt(r[n]));
  }

  /// Sets `value` and `slope`. Copying each piece whole and transposing is faster than four
  /// gathers.
  HWY_NOINLINE void look_up(const Table<Real>& table) {
    const Vector per_spacing = hn::Set(d, table.per_spacing);
    for (int n = 0; n < vectors; ++n) value.set(n, hn::Mul(r[n], per_spacing));
    const auto* const pieces = table.pieces.data();
    for (int pair = 0, end = vectors * T::lanes; pair < end; ++pair) {
      std::memcpy(&rows_[4 * pair], &pieces[static_cast<int>(value.values[pair])], sizeof *pieces);
    }
    for (int n = 0; n < vectors; ++n) {
      Vector c0, c1, c2, c3;
      hn::LoadInterleaved4(d, &rows_[4 * n * T::lanes], c0, c1, c2, c3);
      const Vector t = hn::Sub(value[n], hn::Floor(value[n]));
      const Vector second = hn::MulAdd(c3, t, c2);
      const Vector first = hn::MulAdd(second, t, c1);
      value.set(n, hn::MulAdd(first, t, c0));
      slope.set(n, hn::Mul(hn::MulAdd(hn::MulAdd(c3, t, second), t, first), per_spacing));
    }
  }

  /// Puts a number for each packed pair in its place, with 0 for the other pairs.
  HWY_INLINE void unpack(const TileValues<Real>& packed, int tiles, TileValues<Real>& out) const {
    std::fill_n(out.values, tiles * T::pairs, Real{});
    for (int pair = 0; pair < size; ++pair) out.values[places_[pair]] = packed.values[pair];
  }

  /// The other way round, with `padding` in the rest of the last vector.
  HWY_INLINE void pick(const TileValues<Real>& all, TileValues<Real>& packed, Real padding) const {
    if (vectors > 0) packed.set(vectors - 1, hn::Set(d, padding));
    for (int pair = 0; pair < size; ++pair) packed.values[pair] = all.values[places_[pair]];
  }

  [[nodiscard]] double slots() const { return vectors * T::lanes; }

  TileValues<Real> r;
  TileValues<Real> value;
  TileValues<Real> slope;
  int size = 0;
  int vectors = 0;

 private:
  std::uint32_t places_[batch_pairs];
  alignas(64) Real rows_[4 * batch_pairs];
};

template <class Real>
class EamTerms {
  using T = Tile<Real>;
  using Vector = typename T::Vector;
  using Packed = PackedPairs<Real>;
  static constexpr typename T::Tag d{};

 public:
  static constexpr int partner_numbers = 4;
  static constexpr double flops_per_pair = 1;
  static constexpr double scratch_accesses = 7;

  explicit EamTerms(const PairTask<Real>& task)
      : task_(task), law_(std::get<EamLaw<Real>>(*task.law)) {}

  HWY_INLINE void keep(std::ptrdiff_t tile, int i, Vector r2, Vector /*cutoff2*/) {
    kept_.set(tile, i, r2);
  }

  /// For the first pass: `density` then takes the place of `force_over_r`.
  HWY_INLINE void evaluate_densities(const Batch<Real>& batch) {
    packed_.pack(kept_, batch.tiles, task_.cutoff2);
    packed_.look_up(law_.density);
    packed_.unpack(packed_.value, batch.tiles, kept_);
    work_.flops += (1 + Packed::table_flops) * packed_.slots();
    work_.bytes += (6 + table_accesses) * sizeof(Real) * packed_.slots();
    // The distance 8, the root 1, the place 2, the cubic 6 and the two sums.
    work_.useful_flops += 19 * packed_.size;
  }

  [[nodiscard]] HWY_INLINE Vector density(int tile, int i) const { return kept_(tile, i); }

  HWY_NOINLINE void evaluate(const Batch<Real>& batch, PairTotals* totals) {
    packed_.pack(kept_, batch.tiles, task_.cutoff2);
    for (int i = 0; i < cluster_size; ++i) {
      const Vector own = hn::Set(d, task_.positions[batch.first_slot + i][3]);
      for (int tile = 0; tile < batch.tiles; ++tile) {
        kept_.set(tile, i, hn::Add(own, batch.gathered(tile, 3)));
      }
    }
    packed_.pick(kept_, scale_, 0);
    packed_.look_up(law_.density);
    for (int n = 0; n < packed_.vectors; ++n) scale_.set(n, hn::Mul(scale_[n], packed_.slope[n]));
    packed_.look_up(law_.pair_times_r);
    for (int n = 0; n < packed_.vectors; ++n) {
      const Vector inverse = hn::Div(hn::Set(d, 1), packed_.r[n]);
      const Vector energy = hn::Mul(packed_.value[n], inverse);
      const Vector push = hn::MulSub(hn::Sub(energy, packed_.slope[n]), inverse, scale_[n]);
      packed_.value.set(n, energy);
      scale_.set(n, hn::Mul(push, inverse));
    }
    packed_.unpack(scale_, batch.tiles, kept_);
    work_.flops += force_flops * packed_.slots();
    work_.bytes += sizeof(Real) * ((18 + 2 * table_accesses) * packed_.slots() + batch.pairs());
    if (totals != nullptr) add_sums(*totals);
  }

  [[nodiscard]] HWY_INLINE Vector force_over_r(std::ptrdiff_t tile, int i) const {
    return kept_(tile, i);
  }

  [[nodiscard]] PairTotals work() const { return work_; }

 private:
  static constexpr double force_flops = 8 + 2 * Packed::table_flops;
  static constexpr double table_accesses = 18;

  void add_sums(PairTotals& totals) const {
    for (int pair = 0; pair < packed_.size; ++pair) {
      const double r = packed_.r.values[pair];
      totals.sums += {packed_.value.values[pair], scale_.values[pair] * r * r};
    }
    totals.flops += 4 * packed_.size;
    totals.useful_flops += (geometry_flops + flops_per_pair + force_flops) * packed_.size;
    totals.useful_sum_flops += 4 * packed_.size;
  }

  TileValues<Real> kept_;   ///< r^2, then the sum of the two slopes, then the result.
  TileValues<Real> scale_;  ///< Of the packed pairs.
  Packed packed_;
  PairTotals work_;
  const PairTask<Real>& task_;
  const EamLaw<Real>& law_;
};

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
