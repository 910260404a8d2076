/// Screened charges and Lennard-Jones with geometric mixing.
#if defined(MDPERF_EWALD_TERMS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MDPERF_EWALD_TERMS_HPP
#undef MDPERF_EWALD_TERMS_HPP
#else
#define MDPERF_EWALD_TERMS_HPP
#endif

#include "miniapp/cpu/terms/batch.hpp"
#include "miniapp/mesh/ewald.hpp"

HWY_BEFORE_NAMESPACE();
namespace mdperf::md::HWY_NAMESPACE {

template <class Real>
class EwaldTerms {
  using T = Tile<Real>;
  using Vector = typename T::Vector;
  static constexpr typename T::Tag d{};
  enum Parameter { charge, root_c6, root_c12 };

 public:
  static constexpr double flops_per_pair = 0;  ///< They depend on the batch.
  static constexpr double scratch_accesses = 6;

  explicit EwaldTerms(const PairTask<Real>& task)
      : task_(task), law_(std::get<EwaldLaw<Real>>(*task.law)), to_t_(2 / task.cutoff2) {}

  HWY_INLINE void keep(int n, Vector r2, Vector cutoff2) {
    r2_.set(n, r2);
    inverse_.set(n, hn::IfThenElseZero(hn::Lt(r2, cutoff2), inverse_root(r2)));
  }

  HWY_NOINLINE void evaluate(const Batch& batch, PairTotals* totals) {
    exclude(batch);
    add_coulomb(batch);
    // A cluster's atoms with Lennard-Jones come first, so in water half of the vectors have none.
    const Cluster<Real>& own = task_.parameters[batch.i];
    int atoms = cluster_size;
    while (atoms > 0 && own[root_c6][atoms - 1] == 0 && own[root_c12][atoms - 1] == 0) --atoms;
    const int vectors = (atoms * cluster_size + T::lanes - 1) / T::lanes;
    for (int k = 0; k < vectors; ++k) add_lennard_jones(batch, k);

    const double with_lennard_jones = batch.tiles * vectors * T::lanes;
    work.flops += (coulomb_flops() + root_flops - 1) * batch.pairs() +
                  lennard_jones_flops * with_lennard_jones;
    work.bytes +=
        sizeof(Real) * (3 * with_lennard_jones + (1 + 2 * vectors) * cluster_size * batch.tiles);
    if (totals != nullptr) add_sums(batch, *totals);
  }

  [[nodiscard]] HWY_INLINE Vector force_over_r(int n) const { return scale_[n]; }

  PairTotals work;

 private:
  static constexpr double root_flops = sizeof(Real) == 4 ? 7 : 2;
  static constexpr double lennard_jones_flops = 10;

  [[nodiscard]] int force_terms() const {
    return sizeof(Real) == 4 ? screening_terms : static_cast<int>(law_.force.size());
  }
  /// The root 1, t and its powers 4, the polynomial, 1 / r^3 less that 3, and the charges 2.
  [[nodiscard]] double coulomb_flops() const { return 10 + 2 * (force_terms() - 1); }

  static HWY_INLINE Vector cubic(const Real* c, Vector t, Vector t2) {
    return hn::MulAdd(hn::MulAdd(hn::Set(d, c[3]), t, hn::Set(d, c[2])), t2,
                      hn::MulAdd(hn::Set(d, c[1]), t, hn::Set(d, c[0])));
  }

  /// Estrin's scheme, whose chain of dependent instructions is half as long as Horner's.
  HWY_INLINE Vector polynomial(const Real* c, int terms, Vector r2) const {
    const Vector t = hn::MulSub(r2, hn::Set(d, to_t_), hn::Set(d, 1));
    const Vector t2 = hn::Mul(t, t);
    const Vector t4 = hn::Mul(t2, t2);
    Vector sum = cubic(c + terms - 4, t, t2);
    for (int first = terms - 8; first >= 0; first -= 4) {
      sum = hn::MulAdd(sum, t4, cubic(c + first, t, t2));
    }
    return sum;
  }

  HWY_INLINE Vector of_j(const Batch& batch, int tile, int k, Parameter which) const {
    return T::load_j(task_.parameters[batch.j[tile]][which], k % T::pieces);
  }
  HWY_INLINE Vector of_i(const Batch& batch, int k, Parameter which) const {
    return T::load_i(task_.parameters[batch.i][which], k);
  }

  /// With 1 / r at 0, only the screening is left of a pair.
  HWY_INLINE void exclude(const Batch& batch) {
    for (int n = 0; n < batch.masks.size() * T::vectors; ++n) {
      const unsigned mask = task_.exclusions->masks[batch.masks.begin + n / T::vectors];
      const unsigned own = mask >> (n % T::vectors * T::lanes) & ((1U << T::lanes) - 1);
      const std::uint8_t bits[8] = {static_cast<std::uint8_t>(own),
                                    static_cast<std::uint8_t>(own >> 8)};
      inverse_.set(n, hn::IfThenZeroElse(hn::LoadMaskBits(d, bits), inverse_[n]));
    }
  }

  HWY_INLINE void add_coulomb(const Batch batch) {
    const Vector cutoff2 = hn::Set(d, task_.cutoff2);
    const Real* const screening = law_.force.data();
    const Cluster<Real>* const parameters = task_.parameters;
    const int terms = force_terms();
    Vector qi[T::vectors];
    for (int k = 0; k < T::vectors; ++k) qi[k] = of_i(batch, k, charge);
    for (int tile = 0; tile < batch.tiles; ++tile) {
      const Row<Real>& qj = parameters[batch.j[tile]][charge];
      for (int k = 0; k < T::vectors; ++k) {
        const int n = tile * T::vectors + k;
        const Vector r2 = r2_[n];
        const Vector inverse = inverse_[n];
        const Vector unit =
            hn::MulSub(hn::Mul(inverse, inverse), inverse, polynomial(screening, terms, r2));
        const Vector qq = hn::Mul(qi[k], T::load_j(qj, k % T::pieces));
        scale_.set(n, hn::IfThenElseZero(hn::Lt(r2, cutoff2), hn::Mul(qq, unit)));
      }
    }
  }

  HWY_INLINE void add_lennard_jones(const Batch batch, int k) {
    const Cluster<Real>* const parameters = task_.parameters;
    const Vector six = hn::Mul(hn::Set(d, 6), of_i(batch, k, root_c6));
    const Vector twelve = hn::Mul(hn::Set(d, 12), of_i(batch, k, root_c12));
    for (int tile = 0; tile < batch.tiles; ++tile) {
      const Cluster<Real>& other = parameters[batch.j[tile]];
      const int n = tile * T::vectors + k;
      const Vector inverse2 = hn::Mul(inverse_[n], inverse_[n]);
      const Vector inverse4 = hn::Mul(inverse2, inverse2);
      const Vector repulsion = hn::Mul(twelve, T::load_j(other[root_c12], k % T::pieces));
      const Vector attraction = hn::Mul(six, T::load_j(other[root_c6], k % T::pieces));
      const Vector slope = hn::MulSub(repulsion, hn::Mul(inverse4, inverse2), attraction);
      scale_.set(n, hn::MulAdd(slope, hn::Mul(inverse4, inverse4), scale_[n]));
    }
  }

  HWY_NOINLINE void add_sums(const Batch& batch, PairTotals& totals) const {
    const Vector zero = hn::Zero(d);
    const Vector shift6 = hn::Set(d, law_.inverse6_shift);
    const int terms = static_cast<int>(law_.energy.size());
    std::size_t charged = 0;
    std::size_t dispersive = 0;
    for (int k = 0; k < T::vectors; ++k) {
      const Vector qi = of_i(batch, k, charge);
      const Vector c6i = of_i(batch, k, root_c6);
      const Vector c12i = of_i(batch, k, root_c12);
      Vector energy = zero;
      Vector virial = zero;
      for (int tile = 0; tile < batch.tiles; ++tile) {
        const int n = tile * T::vectors + k;
        const Vector inverse = inverse_[n];
        const auto in_range = hn::Lt(r2_[n], hn::Set(d, task_.cutoff2));
        const auto included = hn::Gt(inverse, zero);
        const Vector qq = hn::Mul(qi, of_j(batch, tile, k, charge));
        const Vector c6 = hn::Mul(c6i, of_j(batch, tile, k, root_c6));
        const Vector c12 = hn::Mul(c12i, of_j(batch, tile, k, root_c12));
        const Vector bare =
            hn::IfThenElseZero(included, hn::Sub(inverse, hn::Set(d, law_.coulomb_shift)));
        const Vector cloud =
            hn::IfThenElseZero(in_range, polynomial(law_.energy.data(), terms, r2_[n]));
        const Vector inverse3 = hn::Mul(hn::Mul(inverse, inverse), inverse);
        const Vector inverse6 = hn::Mul(inverse3, inverse3);
        // c12 (a^2 - b^2) - c6 (a - b), with b at the cut-off.
        energy = hn::MulAdd(hn::IfThenElseZero(included, hn::Sub(inverse6, shift6)),
                            hn::MulSub(c12, hn::Add(inverse6, shift6), c6),
                            hn::MulAdd(qq, hn::Sub(bare, cloud), energy));
        virial = hn::MulAdd(scale_[n], r2_[n], virial);
        charged += hn::CountTrue(d, in_range);
        dispersive += hn::CountTrue(d, hn::And(included, hn::Gt(c12, zero)));
      }
      totals.sums += {sum_of_lanes(energy), sum_of_lanes(virial)};
    }
    const double sum_flops = 22 + 2 * (terms - 1);
    totals.flops += sum_flops * batch.pairs();
    totals.useful_flops += (geometry_flops + coulomb_flops()) * static_cast<double>(charged) +
                           lennard_jones_flops * static_cast<double>(dispersive);
    totals.useful_sum_flops += sum_flops * static_cast<double>(charged);
  }

  PairValues<Real> r2_;
  PairValues<Real> inverse_;  ///< 1 / r, and 0 for a pair that is excluded or out of range.
  PairValues<Real> scale_;
  const PairTask<Real>& task_;
  const EwaldLaw<Real>& law_;
  Real to_t_;
};

}  // namespace mdperf::md::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
