/// The screening cloud's force and energy, as functions of r^2, for a whole tile at once.
#if defined(MDPERF_SCREENING_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MDPERF_SCREENING_HPP
#undef MDPERF_SCREENING_HPP
#else
#define MDPERF_SCREENING_HPP
#endif

#include <span>

#include "miniapp/cpu/terms/batch.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

/// One of an `EwaldLaw`'s polynomials.
template <class Real>
class Polynomial {
  using Vector = typename Tile<Real>::Vector;
  static constexpr typename Tile<Real>::Tag d{};

 public:
  HWY_INLINE Polynomial(std::span<const Real> coefficients, Real cutoff2)
      : coefficients_(coefficients), to_t_(2 / cutoff2) {}

  /// By Horner's rule. The four chains overlap.
  HWY_INLINE void evaluate(const Vector (&r2)[cluster_size], Vector (&values)[cluster_size]) const {
    const Real* const c = coefficients_.data();
    Vector t[cluster_size];
    for (int i = 0; i < cluster_size; ++i) {
      t[i] = hn::MulSub(r2[i], hn::Set(d, to_t_), hn::Set(d, 1));
      values[i] = hn::Set(d, c[terms() - 1]);
    }
    for (int power = terms() - 2; power >= 0; --power) {
      for (int i = 0; i < cluster_size; ++i)
        values[i] = hn::MulAdd(values[i], t[i], hn::Set(d, c[power]));
    }
  }

  [[nodiscard]] double flops() const { return 2 * terms(); }

 private:
  [[nodiscard]] int terms() const { return static_cast<int>(coefficients_.size()); }

  std::span<const Real> coefficients_;
  Real to_t_;
};

/// A `ScreeningRatio` times a factor. The division has a unit of its own, which is otherwise idle.
class Ratio {
  using Vector = Tile<float>::Vector;
  static constexpr Tile<float>::Tag d{};

 public:
  HWY_INLINE Ratio(const ScreeningRatio& ratio, double factor) {
    for (int power = 0; power < ratio_terms; ++power) {
      numerator_[power] = hn::Set(d, static_cast<float>(factor * ratio.numerator[power]));
      denominator_[power] = hn::Set(d, static_cast<float>(ratio.denominator[power]));
    }
  }

  HWY_INLINE void evaluate(const Vector (&r2)[cluster_size], Vector (&values)[cluster_size]) const {
    for (int i = 0; i < cluster_size; ++i) {
      Vector above = hn::MulAdd(numerator_[4], r2[i], numerator_[3]);
      Vector below = hn::Add(r2[i], denominator_[3]);
      for (int power = 2; power >= 0; --power) {
        above = hn::MulAdd(above, r2[i], numerator_[power]);
        below = hn::MulAdd(below, r2[i], denominator_[power]);
      }
      values[i] = hn::Div(above, below);
    }
  }

  [[nodiscard]] static double flops() { return 16; }

 private:
  Vector numerator_[ratio_terms];
  Vector denominator_[ratio_terms];
};

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
