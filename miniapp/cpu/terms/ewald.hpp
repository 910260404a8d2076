/// Screened charges and Lennard-Jones with geometric mixing.
#if defined(MDPERF_EWALD_TERMS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MDPERF_EWALD_TERMS_HPP
#undef MDPERF_EWALD_TERMS_HPP
#else
#define MDPERF_EWALD_TERMS_HPP
#endif

#include "miniapp/cpu/terms/batch.hpp"
#include "miniapp/cpu/terms/screening.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

template <class Real>
class EwaldTerms {
  using T = Tile<Real>;
  using Vector = typename T::Vector;
  static constexpr typename T::Tag d{};
  static constexpr hn::RebindToUnsigned<typename T::Tag> keys{};

 public:
  static constexpr int partner_numbers = 4;
  static constexpr double flops_per_pair = 0;  ///< They depend on the law and on the batch.
  static constexpr double scratch_accesses = 4;

  explicit EwaldTerms(const PairTask<Real>& task)
      : task_(task),
        law_(std::get<EwaldLaw<Real>>(*task.law)),
        screening_(screening_force(law_, task.cutoff2)) {}

  HWY_INLINE void keep(std::ptrdiff_t tile, int i, Vector r2, Vector /*cutoff2*/) {
    r2_.set(tile, i, r2);
  }

  HWY_NOINLINE void evaluate(const Batch<Real>& batch, PairTotals* totals) {
    add_coulomb<true>(batch, 0, batch.leading_tiles);
    add_coulomb<false>(batch, batch.leading_tiles, batch.tiles);
    for (int i = 0; i < cluster_size; ++i) {
      const Quad<Real>& own = task_.parameters[batch.first_slot + i];
      if (own[root_c6] != 0 || own[root_c12] != 0) add_lennard_jones(batch, i);
    }
    tiles_ += batch.tiles;
    leading_tiles_ += batch.leading_tiles;
    if (totals != nullptr) add_sums(batch, *totals);
  }

  [[nodiscard]] HWY_INLINE Vector force_over_r(std::ptrdiff_t tile, int i) const {
    return scale_(tile, i);
  }

  [[nodiscard]] PairTotals work() const {
    const auto lanes = [](std::int64_t vectors) { return static_cast<double>(vectors * T::lanes); };
    return {.flops = coulomb_flops() * cluster_size * lanes(tiles_) +
                     lennard_jones_flops * lanes(dispersive_vectors_),
            .bytes = sizeof(Real) *
                     (lanes(tiles_) + 10 * lanes(leading_tiles_) + 6 * lanes(dispersive_vectors_))};
  }

 private:
  static constexpr bool estimates = estimates_roots<Real>;
  /// A Newton step for the cube of an estimate y is 3/2 y^3 (5/3 - r^2 y^2). The factor in front
  /// goes with the charges.
  static constexpr Real cube_factor = estimates ? 1.5 : 1;
  static constexpr double lennard_jones_flops = estimates ? 13 : 10;

  /// The root, its cube less the screening, and the charges 2.
  [[nodiscard]] double coulomb_flops() const { return (estimates ? 9 : 7) + screening_.flops(); }

  static HWY_INLINE auto screening_force(const EwaldLaw<Real>& law, Real cutoff2) {
    if constexpr (sizeof(Real) == 4) {
      return Ratio(law.ratio, 1.0 / cube_factor);
    } else {
      return Polynomial<Real>(law.force, cutoff2);
    }
  }

  static HWY_INLINE Vector rough_inverse_root(Vector r2) {
    if constexpr (estimates) {
      return ApproximateReciprocalSqrt(r2);
    } else {
      return inverse_root(r2);
    }
  }

  /// With 1 / r at 0, only the screening is left of an excluded pair.
  template <bool is_leading>
  HWY_INLINE void add_coulomb(const Batch<Real> batch, int first, int end) {
    const Vector cutoff2 = hn::Set(d, task_.cutoff2);
    const Quad<Real>* const parameters = task_.parameters;
    Vector charges[cluster_size];
    hn::Vec<decltype(keys)> raised[cluster_size];
    for (int i = 0; i < cluster_size; ++i) {
      const int slot = batch.first_slot + i;
      charges[i] = hn::Set(d, cube_factor * task_.positions[slot][3]);
      // A difference from -range to range, plus range, is a small unsigned number.
      raised[i] =
          hn::Set(keys, std::bit_cast<KeyBits<Real>>(parameters[slot][key_bits]) + exclusion_range);
    }
    for (int tile = first; tile < end; ++tile) {
      Vector others[4];
      if constexpr (is_leading) {
        T::gather(parameters, batch.partners + tile * T::lanes, others);
        for (const int row : {root_c6, root_c12}) others_.set(tile, row, others[row]);
      }
      Vector r2[cluster_size];
      Vector screening[cluster_size];
      for (int i = 0; i < cluster_size; ++i) r2[i] = r2_(tile, i);
      screening_.evaluate(r2, screening);
      for (int i = 0; i < cluster_size; ++i) {
        const auto in_range = hn::Lt(r2[i], cutoff2);
        Vector inverse = rough_inverse_root(r2[i]);
        if constexpr (is_leading) {
          const auto excluded = hn::Lt(hn::Sub(raised[i], hn::BitCast(keys, others[key_bits])),
                                       hn::Set(keys, 2 * exclusion_range + 1));
          inverse = hn::IfThenZeroElse(hn::RebindMask(d, excluded), inverse);
          inverse_.set(tile, i, hn::IfThenElseZero(in_range, inverse));
        }
        const Vector inverse2 = hn::Mul(inverse, inverse);
        const Vector unit =
            estimates
                ? hn::MulSub(hn::Mul(inverse2, inverse),
                             hn::NegMulAdd(r2[i], inverse2, hn::Set(d, Real{5} / 3)), screening[i])
                : hn::MulSub(inverse2, inverse, screening[i]);
        const Vector qq = hn::Mul(charges[i], batch.gathered(tile, 3));
        scale_.set(tile, i, hn::IfThenElseZero(in_range, hn::Mul(qq, unit)));
      }
    }
  }

  HWY_INLINE void add_lennard_jones(const Batch<Real> batch, int i) {
    const Quad<Real>& own = task_.parameters[batch.first_slot + i];
    const Vector six = hn::Set(d, 6 * own[root_c6]);
    const Vector twelve = hn::Set(d, 12 * own[root_c12]);
    for (int tile = 0; tile < batch.leading_tiles; ++tile) {
      Vector inverse2 = hn::Mul(inverse_(tile, i), inverse_(tile, i));
      if (estimates)
        inverse2 = hn::Mul(inverse2, hn::NegMulAdd(r2_(tile, i), inverse2, hn::Set(d, 2)));
      const Vector inverse4 = hn::Mul(inverse2, inverse2);
      const Vector repulsion = hn::Mul(twelve, others_(tile, root_c12));
      const Vector attraction = hn::Mul(six, others_(tile, root_c6));
      const Vector slope = hn::MulSub(repulsion, hn::Mul(inverse4, inverse2), attraction);
      scale_.set(tile, i, hn::MulAdd(slope, hn::Mul(inverse4, inverse4), scale_(tile, i)));
    }
    dispersive_vectors_ += batch.leading_tiles;
  }

  HWY_NOINLINE void add_sums(const Batch<Real>& batch, PairTotals& totals) const {
    const Vector zero = hn::Zero(d);
    const Vector shift6 = hn::Set(d, law_.inverse6_shift);
    Vector energy = zero;
    Vector virial = zero;
    std::size_t charged = 0;
    std::size_t dispersive = 0;
    for (int tile = 0; tile < batch.tiles; ++tile) {
      const bool is_leading = tile < batch.leading_tiles;
      Vector r2[cluster_size];
      Vector cloud[cluster_size];
      for (int i = 0; i < cluster_size; ++i) r2[i] = r2_(tile, i);
      cloud_.evaluate(r2, cloud);
      for (int i = 0; i < cluster_size; ++i) {
        const int slot = batch.first_slot + i;
        const auto in_range = hn::Lt(r2[i], hn::Set(d, task_.cutoff2));
        const auto included = is_leading ? hn::Gt(inverse_(tile, i), zero) : in_range;
        const Vector inverse = hn::IfThenElseZero(included, inverse_root(r2[i]));
        const Vector qq = hn::Mul(hn::Set(d, task_.positions[slot][3]), batch.gathered(tile, 3));
        const Vector bare =
            hn::IfThenElseZero(included, hn::Sub(inverse, hn::Set(d, law_.coulomb_shift)));
        energy = hn::MulAdd(qq, hn::Sub(bare, hn::IfThenElseZero(in_range, cloud[i])), energy);
        virial = hn::MulAdd(scale_(tile, i), r2[i], virial);
        charged += hn::CountTrue(d, in_range);
        if (!is_leading) continue;
        const Quad<Real>& own = task_.parameters[slot];
        const Vector c6 = hn::Mul(hn::Set(d, own[root_c6]), others_(tile, root_c6));
        const Vector c12 = hn::Mul(hn::Set(d, own[root_c12]), others_(tile, root_c12));
        const Vector inverse3 = hn::Mul(hn::Mul(inverse, inverse), inverse);
        const Vector inverse6 = hn::Mul(inverse3, inverse3);
        // c12 (a^2 - b^2) - c6 (a - b), with b at the cut-off.
        energy = hn::MulAdd(hn::IfThenElseZero(included, hn::Sub(inverse6, shift6)),
                            hn::MulSub(c12, hn::Add(inverse6, shift6), c6), energy);
        dispersive += hn::CountTrue(d, hn::And(included, hn::Gt(c12, zero)));
      }
    }
    totals.sums += {sum_of_lanes(energy), sum_of_lanes(virial)};
    const double sum_flops = (estimates ? 14 : 9) + cloud_.flops();
    totals.flops += sum_flops * batch.pairs() + 11.0 * batch.leading_tiles * T::pairs;
    totals.useful_flops += (geometry_flops + coulomb_flops()) * static_cast<double>(charged) +
                           lennard_jones_flops * static_cast<double>(dispersive);
    totals.useful_sum_flops += sum_flops * static_cast<double>(charged);
  }

  TileValues<Real> r2_;
  TileValues<Real> scale_;
  /// These two are of the leading tiles. 1 / r, perhaps rough, and 0 for a pair that is excluded or
  /// out of range.
  TileValues<Real> inverse_;
  TileValues<Real> others_;  ///< The partners' parameters.
  const PairTask<Real>& task_;
  const EwaldLaw<Real>& law_;
  std::conditional_t<sizeof(Real) == 4, Ratio, Polynomial<Real>> screening_;
  Polynomial<Real> cloud_{law_.energy, task_.cutoff2};
  std::int64_t tiles_ = 0;
  std::int64_t leading_tiles_ = 0;
  std::int64_t dispersive_vectors_ = 0;
};

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
