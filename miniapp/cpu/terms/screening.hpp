/// The screening cloud's force and energy, as functions of r^2, for a whole tile at once.
#if defined(MDPERF_SCREENING_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MDPERF_SCREENING_HPP
#undef MDPERF_SCREENING_HPP
#else
#define MDPERF_SCREENING_HPP
#endif

#include "miniapp/cpu/terms/batch.hpp"
#include "miniapp/mesh/ewald.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

/// One of an `EwaldLaw`'s polynomials times a factor, with `fixed_terms` coefficients or else any
/// number.
template <class Real, int fixed_terms>
class Polynomial {
  using Vector = typename Tile<Real>::Vector;
  static constexpr typename Tile<Real>::Tag d{};

 public:
  HWY_INLINE Polynomial(const std::vector<Real>& coefficients, Real cutoff2, double factor)
      : to_t_(2 / cutoff2) {
    for (const Real c : coefficients) coefficients_.push_back(static_cast<Real>(c * factor));
  }

  /// By Horner's rule, for a whole tile at once so that the chains overlap.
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
  [[nodiscard]] int terms() const {
    return fixed_terms > 0 ? fixed_terms : static_cast<int>(coefficients_.size());
  }

  std::vector<Real> coefficients_;
  Real to_t_;
};

/// The force in short pieces, for vectors with a lane for each. A coefficient is then looked up by
/// one permutation, which on most cores does not compete with the multiplications.
template <class Real>
class Pieces {
  using Vector = typename Tile<Real>::Vector;
  static constexpr typename Tile<Real>::Tag d{};

 public:
  HWY_INLINE Pieces(const EwaldLaw<Real>& law, Real cutoff2, double factor)
      : per_piece_((screening_pieces - 1) / cutoff2) {
    for (int power = 0; power < piece_terms; ++power) {
      coefficients_[power] =
          hn::Mul(hn::LoadU(d, law.pieces[power].data()), hn::Set(d, static_cast<Real>(factor)));
    }
  }

  HWY_INLINE void evaluate(const Vector (&r2)[cluster_size], Vector (&values)[cluster_size]) const {
    const hn::RebindToUnsigned<decltype(d)> integers;
    for (int i = 0; i < cluster_size; ++i) {
      // Adding 2^23 rounds to a whole number, which is left in the low bits.
      const Vector rounded = hn::MulAdd(r2[i], hn::Set(d, per_piece_), hn::Set(d, 0x1p23F));
      const auto piece = IndicesFromVec(
          d, hn::And(hn::BitCast(integers, rounded), hn::Set(integers, screening_pieces - 1)));
      values[i] = TableLookupLanes(coefficients_[piece_terms - 1], piece);
      for (int power = piece_terms - 2; power >= 0; --power) {
        values[i] = hn::MulAdd(values[i], r2[i], TableLookupLanes(coefficients_[power], piece));
      }
    }
  }

  [[nodiscard]] static double flops() { return 2 * piece_terms; }

 private:
  Vector coefficients_[piece_terms];
  Real per_piece_;
};

/// The faster of the two forms of the force, times a factor.
template <class Real>
HWY_INLINE auto screening_force(const EwaldLaw<Real>& law, Real cutoff2, double factor) {
  if constexpr (Tile<Real>::lanes == screening_pieces) {
    return Pieces<Real>(law, cutoff2, factor);
  } else {
    return Polynomial < Real,
           sizeof(Real) == 4 ? screening_terms : 0 > (law.force, cutoff2, factor);
  }
}

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
