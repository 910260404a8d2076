#include "miniapp/cpu/cpu_backend.hpp"

#include <algorithm>
#include <type_traits>

#include "miniapp/cpu/molecules.hpp"
#include "miniapp/cpu/single_atoms.hpp"
#include "miniapp/simd_target.hpp"
#include "miniapp/verlet/verlet_pairs.hpp"

namespace mdperf::md {
namespace {

/// `Atoms` keeps the atoms, moves them, and adds the forces that are not between pairs.
template <class Real, class Atoms, class Pairs = ClusterPairs<Real>>
class CpuBackend final : public Backend {
 public:
  CpuBackend(int threads, const BackendContext& context, auto... list_options)
      : is_embedded_(context.field.embedded() != nullptr),
        pairs_(context, threads, list_options...),
        atoms_(context, threads, pairs_) {}

  void advance(const StepPlan& plan) override { atoms_.advance(plan); }

  void get_atoms(std::span<Atom> home) override {
    static const RegionLabel label("collect atoms", Phase::search);
    Region region(label);
    region.count(atoms_.get(home));
  }

  void set_atoms(const LocalAtoms& atoms) override {
    static const RegionLabel label("pair search", Phase::search);
    Region region(label);
    region.count(pairs_.search(atoms.home, atoms.ghosts));
    region.count(atoms_.set(atoms));
  }

  void start_forces(const StepPlan& plan) override {
    plan_ = plan;
    atoms_.start_forces(plan);
  }

  [[nodiscard]] bool works_ahead() const override { return has_clusters; }
  void work_ahead(Field field) override { pairs_.work_ahead(field, plan_); }

  void compute_forces(const StepPlan& plan, const std::function<void(Field)>& exchange) override {
    sums_ = {};
    atoms_.before_pairs();
    pairs_.prune(plan);
    if (is_embedded_) {
      pairs_.add_densities();
      exchange(Field::density);
      sums_.energy = pairs_.embed();
      exchange(Field::embedding_slope);
    }
    sums_ += pairs_.add_forces(plan.sums);
    sums_ += atoms_.after_pairs();
  }

  void finish_forces(const StepPlan& /*plan*/) override { sums_ += atoms_.finish_forces(); }

  ForceSums force_sums() override { return sums_; }
  MotionSums motion_sums(double kick) override { return atoms_.motion_sums(kick); }
  std::vector<Vec3> forces() override { return atoms_.forces(); }

  std::span<const std::byte> pack(Field field, const Parcel& parcel, const Vec3& shift) override {
    const auto offset = converted<Real>(field == Field::position ? shift : Vec3{});
    Real* out = room(outgoing_, field, parcel).data();
    for_each_value(field, parcel, [&](Real value, int d) { *out++ = value + offset[d]; });
    return std::as_bytes(std::span(outgoing_.data(), out));
  }

  std::span<std::byte> landing(Field field, const Parcel& parcel) override {
    return std::as_writable_bytes(room(incoming_, field, parcel));
  }

  void unpack(Field field, const Parcel& parcel) override {
    const Real* in = incoming_.data();
    if (is_added(field)) {
      for_each_value(field, parcel, [&](Real& value, int /*d*/) { value += *in++; });
    } else {
      for_each_value(field, parcel, [&](Real& value, int /*d*/) { value = *in++; });
    }
  }

  [[nodiscard]] double listed_pairs() const override { return pairs_.listed_pairs(); }

  [[nodiscard]] double resident_bytes() const override {
    return pairs_.resident_bytes() + atoms_.resident_bytes();
  }

  [[nodiscard]] Build build() const override {
    const SimdTarget target = has_clusters ? current_simd_target() : SimdTarget{"scalar"};
    return {.backend = "cpu",
            .precision = std::is_same_v<Real, float> ? Precision::mixed : Precision::full,
            .simd = target.name,
            .simd_bits = target.bits,
            .cluster_i = has_clusters ? cluster_size : 1,
            .cluster_j = 1};
  }

 private:
  static constexpr bool has_clusters = std::is_same_v<Pairs, ClusterPairs<Real>>;

  static std::span<Real> room(std::vector<Real>& buffer, Field field, const Parcel& parcel) {
    const std::size_t count = parcel.atoms.size() * numbers_per_atom(field);
    if (buffer.size() < count) buffer.resize(count);
    return {buffer.data(), count};
  }

  void for_each_value(Field field, const Parcel& parcel, auto visit) {
    if (numbers_per_atom(field) == 1) {
      for (const int atom : parcel.atoms) visit(atoms_.value(field, atom, 0), 0);
      return;
    }
    for (const int atom : parcel.atoms) {
      for (int d = 0; d < 3; ++d) visit(atoms_.value(field, atom, d), d);
    }
  }

  bool is_embedded_;
  Pairs pairs_;
  Atoms atoms_;
  StepPlan plan_;
  ForceSums sums_;
  std::vector<Real> outgoing_;
  std::vector<Real> incoming_;
};

template <class Real>
std::unique_ptr<Backend> make_in_precision(int threads, ListKind kernel,
                                           const BackendContext& context) {
  if (kernel != ListKind::cluster) {
    using Pairs = VerletPairs<Real>;
    return std::make_unique<CpuBackend<Real, Molecules<Real, Pairs>, Pairs>>(
        threads, context, kernel == ListKind::verlet_full);
  }
  const ForceField& field = context.field;
  const bool has_terms = std::ranges::any_of(
      field.blocks, [](const MoleculeBlock& block) { return block.terms.size() > 0; });
  if (field.ewald() || field.water || has_terms || field.kinds.size() > 1) {
    return std::make_unique<CpuBackend<Real, Molecules<Real>>>(threads, context);
  }
  return std::make_unique<CpuBackend<Real, SingleAtoms<Real>>>(threads, context);
}

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(Precision precision, int threads, ListKind kernel,
                                          const BackendContext& context) {
  return precision == Precision::mixed ? make_in_precision<float>(threads, kernel, context)
                                       : make_in_precision<double>(threads, kernel, context);
}

}  // namespace mdperf::md
