/// The files of miniapp/potentials/, compiled for SIMD vectors.
#if defined(MDPERF_POTENTIAL_TERMS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MDPERF_POTENTIAL_TERMS_HPP
#undef MDPERF_POTENTIAL_TERMS_HPP
#else
#define MDPERF_POTENTIAL_TERMS_HPP
#endif

#include <hwy/contrib/math/math-inl.h>

#include <numbers>

#include "miniapp/cpu/terms/batch.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

/// A potential's `real`.
template <class Real>
struct Lanes {
  using Tag = typename Tile<Real>::Tag;
  hn::Vec<Tag> v;

  HWY_INLINE Lanes() : v(hn::Zero(Tag())) {}
  HWY_INLINE Lanes(hn::Vec<Tag> vector) : v(vector) {}
  HWY_INLINE explicit Lanes(double value) : v(hn::Set(Tag(), static_cast<Real>(value))) {}

  HWY_INLINE Lanes operator-() const { return hn::Neg(v); }
  HWY_INLINE Lanes operator+(Lanes other) const { return hn::Add(v, other.v); }
  HWY_INLINE Lanes operator-(Lanes other) const { return hn::Sub(v, other.v); }
  HWY_INLINE Lanes operator*(Lanes other) const { return hn::Mul(v, other.v); }
  HWY_INLINE Lanes operator/(Lanes other) const { return hn::Div(v, other.v); }
};

/// In single precision it gives up the last bits, |x| roundings of them, and stops at 2^-125 and
/// 2^126. With Highway's own, which does neither, the Morse kernel takes a third longer.
template <class D>
HWY_INLINE hn::Vec<D> quick_exponential(D d, hn::Vec<D> x) {
  if constexpr (sizeof(hn::TFromD<D>) == sizeof(float)) {
    const hn::RebindToSigned<D> integers;
    const auto power = hn::Clamp(hn::Mul(x, hn::Set(d, std::numbers::log2e_v<float>)),
                                 hn::Set(d, -125), hn::Set(d, 126));
    // Adding 1.5 * 2^23 rounds to a whole number, which is left in the low bits.
    const auto rounded = hn::Add(power, hn::Set(d, 0x1.8p23F));
    const auto rest = hn::Sub(power, hn::Sub(rounded, hn::Set(d, 0x1.8p23F)));
    // 2^rest by its Taylor series, in two chains.
    const auto rest2 = hn::Mul(rest, rest);
    auto even = hn::MulAdd(hn::Set(d, 1.540353039e-4F), rest2, hn::Set(d, 9.618129108e-3F));
    auto odd = hn::MulAdd(hn::Set(d, 1.333355815e-3F), rest2, hn::Set(d, 0.05550410866F));
    even = hn::MulAdd(hn::MulAdd(even, rest2, hn::Set(d, 0.2402265070F)), rest2, hn::Set(d, 1));
    odd = hn::MulAdd(odd, rest2, hn::Set(d, std::numbers::ln2_v<float>));
    return hn::BitCast(d, hn::Add(hn::BitCast(integers, hn::MulAdd(odd, rest, even)),
                                  hn::ShiftLeft<23>(hn::BitCast(integers, rounded))));
  } else {
    return hn::Exp(d, x);
  }
}

#define MDPERF_LANES_FUNCTION(name, result)             \
  template <class Real>                                 \
  HWY_INLINE Lanes<Real> name(Lanes<Real> x) {          \
    [[maybe_unused]] const typename Lanes<Real>::Tag d; \
    return result;                                      \
  }
MDPERF_LANES_FUNCTION(reciprocal, hn::Div(hn::Set(d, 1), x.v))
MDPERF_LANES_FUNCTION(square_root, hn::Sqrt(x.v))
MDPERF_LANES_FUNCTION(inverse_square_root, inverse_root(x.v))
MDPERF_LANES_FUNCTION(exponential, quick_exponential(d, x.v))
MDPERF_LANES_FUNCTION(logarithm, hn::Log(d, x.v))
MDPERF_LANES_FUNCTION(sine, hn::Sin(d, x.v))
MDPERF_LANES_FUNCTION(cosine, hn::Cos(d, x.v))
#undef MDPERF_LANES_FUNCTION

#define FUNCTION static HWY_INLINE
#include "potential_files.inc"
#undef FUNCTION

inline void count_potential_sums(const PotentialLaw& law, double pairs, double in_range,
                                 PairTotals& totals) {
  const double sum_flops = law.potential->energy_flops + 3;
  totals.sums.energy -= in_range * law.shift;
  totals.flops += sum_flops * pairs;
  totals.useful_flops += (geometry_flops + law.potential->flops) * in_range;
  totals.useful_sum_flops += sum_flops * in_range;
}

template <class Real, int index>
class PotentialTerms {
  using T = Tile<Real>;
  using Vector = typename T::Vector;
  using File = PotentialFile<Lanes<Real>, index>;
  static constexpr typename T::Tag d{};

 public:
  static constexpr int partner_numbers = 3;
  static constexpr double flops_per_pair = File::flops;
  static constexpr double scratch_accesses = 4;

  explicit PotentialTerms(const PairTask<Real>& task)
      : law_(std::get<PotentialLaw>(*task.law)), cutoff2_(task.cutoff2) {}

  /// The potential never sees a distance past the cut-off, such as a filler's.
  HWY_INLINE void keep(std::ptrdiff_t tile, int i, Vector r2, Vector cutoff2) {
    kept_.set(tile, i, hn::Min(r2, cutoff2));
  }

  HWY_INLINE void evaluate(const Batch<Real>& batch, PairTotals* totals) {
    if (totals == nullptr) return evaluate_as<false>(batch, totals);
    evaluate_as<true>(batch, totals);
  }

  [[nodiscard]] HWY_INLINE Vector force_over_r(std::ptrdiff_t tile, int i) const {
    return kept_(tile, i);
  }

 private:
  template <bool with_sums>
  HWY_INLINE void evaluate_as(const Batch<Real>& batch, PairTotals* totals) {
    const Vector cutoff2 = hn::Set(d, cutoff2_);
    Vector energy = hn::Zero(d);
    Vector virial = hn::Zero(d);
    std::size_t count = 0;
    for (int n = 0; n < batch.vectors(); ++n) {
      const Vector r2 = kept_[n];
      const auto in_range = hn::Lt(r2, cutoff2);
      Lanes<Real> pair_energy;
      Lanes<Real> scale;
      File::pair_potential(r2, &pair_energy, &scale);
      kept_.set(n, hn::IfThenElseZero(in_range, scale.v));
      if constexpr (with_sums) {
        energy = hn::Add(energy, hn::IfThenElseZero(in_range, pair_energy.v));
        virial = hn::MulAdd(kept_[n], r2, virial);
        count += hn::CountTrue(d, in_range);
      }
    }
    if constexpr (with_sums) {
      totals->sums += {sum_of_lanes(energy), sum_of_lanes(virial)};
      count_potential_sums(law_, batch.pairs(), static_cast<double>(count), *totals);
    }
  }

  TileValues<Real> kept_;  ///< r^2, and then the force over r.
  const PotentialLaw& law_;
  Real cutoff2_;
};

/// The twin of lj.h. The force is so short that the first and last passes can share it, split after
/// the division, which a file in one piece cannot be.
template <class Real>
class LennardJonesTerms {
  using T = Tile<Real>;
  using Vector = typename T::Vector;
  static constexpr typename T::Tag d{};

 public:
  static constexpr int partner_numbers = 3;
  static constexpr double flops_per_pair = 7;
  static constexpr double scratch_accesses = 2;

  explicit LennardJonesTerms(const PairTask<Real>& task)
      : law_(std::get<PotentialLaw>(*task.law)) {}

  HWY_INLINE void keep(std::ptrdiff_t tile, int i, Vector r2, Vector cutoff2) {
    inverse2_.set(tile, i, hn::IfThenElseZero(hn::Lt(r2, cutoff2), hn::Div(hn::Set(d, 1), r2)));
  }

  HWY_INLINE void evaluate(const Batch<Real>& batch, PairTotals* totals) const {
    if (totals != nullptr) add_sums(batch, *totals);
  }

  [[nodiscard]] HWY_INLINE Vector force_over_r(std::ptrdiff_t tile, int i) const {
    const Vector inverse2 = inverse2_(tile, i);
    const Vector inverse4 = hn::Mul(inverse2, inverse2);
    const Vector slope = hn::MulSub(hn::Set(d, 48), hn::Mul(inverse4, inverse2), hn::Set(d, 24));
    return hn::Mul(slope, hn::Mul(inverse4, inverse4));
  }

 private:
  HWY_NOINLINE void add_sums(const Batch<Real>& batch, PairTotals& totals) const {
    Vector quarter_energy = hn::Zero(d);
    Vector attraction = hn::Zero(d);
    std::size_t count = 0;
    for (int n = 0; n < batch.vectors(); ++n) {
      const Vector inverse2 = inverse2_[n];
      const Vector inverse6 = hn::Mul(hn::Mul(inverse2, inverse2), inverse2);
      quarter_energy = hn::MulAdd(hn::Sub(inverse6, hn::Set(d, 1)), inverse6, quarter_energy);
      attraction = hn::Add(attraction, inverse6);
      count += hn::CountTrue(d, hn::Gt(inverse2, hn::Zero(d)));
    }
    const double energy = 4 * sum_of_lanes(quarter_energy);
    totals.sums += {energy, 12 * energy + 24 * sum_of_lanes(attraction)};
    count_potential_sums(law_, batch.pairs(), static_cast<double>(count), totals);
  }

  TileValues<Real> inverse2_;  ///< 0 for a pair out of range.
  const PotentialLaw& law_;
};

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
