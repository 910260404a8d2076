#include "miniapp/reference/reference_backend.hpp"

#include <algorithm>

#include "instrumentation/region.hpp"
#include "miniapp/mesh/mesh.hpp"
#include "miniapp/reference/bonded_forces.hpp"
#include "miniapp/reference/constraints.hpp"
#include "miniapp/reference/eam_forces.hpp"
#include "miniapp/reference/pair_forces.hpp"

namespace mdperf::md::reference {
namespace {

constexpr double flops_per_distance = 11;

class ReferenceBackend final : public Backend {
 public:
  explicit ReferenceBackend(const BackendContext& context)
      : settings_(context.settings), field_(context.field), particles_{context.domain} {
    if (const Ewald* ewald = field_.ewald()) {
      mesh_ = make_mesh<double>(context.teams, context.domain.box, *ewald, 1);
    }
  }

  void advance(const StepPlan& plan) override {
    static const RegionLabel integrate("integrate", Phase::integrate);
    static const RegionLabel constrain("constraints", Phase::constraints);
    Region region(integrate);
    for (int i = 0; i < particles_.home_count(); ++i) {
      Vec3& velocity = particles_.velocities[i];
      velocity = plan.velocity_scale * velocity + (plan.kick / mass(i)) * particles_.forces[i];
    }
    if (field_.water) {
      const Region inner(constrain);
      shake(particles_, *field_.water, settings_.timestep);
    }
    for (int i = 0; i < particles_.home_count(); ++i) {
      Vec3& position = particles_.positions[i];
      position = position + settings_.timestep * particles_.velocities[i];
    }
    const double count = particles_.home_count();
    region.count({12 * count, 12 * count, 5 * sizeof(Vec3) * count, 5 * sizeof(Vec3) * count});
  }

  void get_atoms(std::span<Atom> home) override {
    static const RegionLabel label("collect atoms", Phase::search);
    Region region(label);
    for (int i = 0; i < particles_.home_count(); ++i) {
      home[i] = {particles_.positions[i], particles_.velocities[i], particles_.ids[i]};
    }
    const double bytes = 2.0 * sizeof(Atom) * particles_.home_count();
    region.count({.bytes = bytes, .streamed_bytes = bytes});
  }

  void set_atoms(const LocalAtoms& atoms) override {
    static const RegionLabel label("pair search", Phase::search);
    Region region(label);
    particles_.clear();
    std::vector<std::int64_t> zones(atoms.home.size());
    for (const Atom& atom : atoms.home) {
      particles_.ids.push_back(atom.id);
      particles_.velocities.push_back(atom.velocity);
      particles_.positions.push_back(atom.position);
      particles_.sites.push_back(field_.site(atom.id));
    }
    for (const Ghost& ghost : atoms.ghosts) {
      particles_.positions.push_back(ghost.position);
      particles_.sites.push_back(field_.site(ghost.id));
      zones.push_back(ghost.zone);
    }
    particles_.forces.resize(zones.size());
    terms_ = atoms.terms;
    list_ = {};
    list_ = find_pairs(particles_, zones, settings_.list_cutoff());
    region.count({.flops = flops_per_distance * list_.tested,
                  .bytes = (sizeof(int) + sizeof(Vec3)) * list_.tested,
                  .streamed_bytes = resident_bytes()});
  }

  void compute_forces(const StepPlan& plan, const std::function<void(Field)>& exchange) override {
    std::ranges::fill(particles_.forces, Vec3{});
    sums_ = {};
    if (mesh_) start_mesh(plan.sums);
    if (const EmbeddedAtoms* metal = field_.embedded()) {
      const double cutoff = settings_.cutoff;
      pair_pass([&] { return sum_densities(particles_, list_, cutoff, *metal, embedding_); });
      exchange(Field::density);
      sums_.energy += embed(particles_, *metal, embedding_);
      exchange(Field::embedding_slope);
      pair_pass([&] { return add_eam_forces(particles_, list_, cutoff, *metal, embedding_); });
    } else if (const auto* potential = std::get_if<PairPotential>(&field_.interaction)) {
      pair_pass([&] { return add_pair_forces(particles_, list_, settings_, *potential); });
    } else {
      pair_pass([&] { return add_ewald_forces(particles_, list_, settings_, field_); });
    }
    if (field_.term_parameters.empty()) return;
    static const RegionLabel label("bonded forces", Phase::bonded);
    const Region region(label);
    sums_ += add_bonded_forces(particles_, terms_, field_.term_parameters);
  }

  void finish_forces(const StepPlan& /*plan*/) override {
    if (!mesh_) return;
    std::vector<Quad<double>> forces(charges_.size());
    sums_ += mesh_->finish(forces);
    for (std::size_t i = 0; i < forces.size(); ++i) {
      for (int d = 0; d < 3; ++d) particles_.forces[i][d] += forces[i][d];
    }
  }

  [[nodiscard]] ForceSums force_sums() override { return sums_; }

  [[nodiscard]] MotionSums motion_sums(double kick) override {
    static const RegionLabel label("kinetic energy", Phase::integrate);
    const Region region(label);
    std::vector<Vec3> velocities = particles_.velocities;
    for (int i = 0; i < particles_.home_count(); ++i) {
      velocities[i] = velocities[i] + (kick / mass(i)) * particles_.forces[i];
    }
    MotionSums sums;
    if (field_.water) {
      rattle(particles_, *field_.water, velocities);
      sums.constraint_virial = constraint_virial(particles_, *field_.water, velocities);
    }
    for (int i = 0; i < particles_.home_count(); ++i) {
      sums.kinetic += mass(i) * dot(velocities[i], velocities[i]) / 2;
    }
    return sums;
  }

  [[nodiscard]] std::vector<Vec3> forces() override {
    return {particles_.forces.begin(), particles_.forces.begin() + particles_.home_count()};
  }

  std::span<const std::byte> pack(Field field, const Parcel& parcel, const Vec3& shift) override {
    outgoing_.clear();
    for (const int i : parcel.atoms) {
      const std::span<double> values = values_of(field, i);
      for (std::size_t d = 0; d < values.size(); ++d) {
        outgoing_.push_back(values[d] + (field == Field::position ? shift[d] : 0));
      }
    }
    return std::as_bytes(std::span(outgoing_));
  }

  std::span<std::byte> landing(Field field, const Parcel& parcel) override {
    incoming_.resize(numbers_per_atom(field) * parcel.atoms.size());
    return std::as_writable_bytes(std::span(incoming_));
  }

  void unpack(Field field, const Parcel& parcel) override {
    auto next = incoming_.begin();
    for (const int i : parcel.atoms) {
      for (double& value : values_of(field, i)) value = (is_added(field) ? value : 0) + *next++;
    }
  }

  [[nodiscard]] double listed_pairs() const override {
    return static_cast<double>(list_.pairs.size());
  }

  [[nodiscard]] double resident_bytes() const override {
    return static_cast<double>(particles_.ids.size() * sizeof(Atom) +
                               2 * particles_.positions.size() * sizeof(Vec3) +
                               list_.pairs.size() * sizeof(Pair)) +
           (mesh_ ? mesh_->resident_bytes() : 0);
  }

  [[nodiscard]] Build build() const override {
    return {.backend = "reference",
            .precision = Precision::full,
            .simd = "none",
            .simd_bits = 0,
            .cluster_i = 1,
            .cluster_j = 1};
  }

 private:
  [[nodiscard]] const AtomKind& kind(int i) const { return field_.kinds[particles_.sites[i].kind]; }
  [[nodiscard]] double mass(int i) const { return kind(i).mass; }

  std::span<double> values_of(Field field, int i) {
    if (field == Field::position) return particles_.positions[i];
    if (field == Field::force) return particles_.forces[i];
    return {field == Field::density ? &embedding_.densities[i] : &embedding_.slopes[i], 1};
  }

  void start_mesh(bool with_sums) {
    charges_.clear();
    for (int i = 0; i < particles_.home_count(); ++i) {
      const auto [x, y, z] = particles_.positions[i];
      charges_.push_back({x, y, z, kind(i).charge});
    }
    mesh_->start(charges_, particles_.domain.centre(), with_sums);
  }

  /// Times and counts one pass over the list.
  void pair_pass(const std::function<PairTally()>& pass) {
    static const RegionLabel label("pair forces", Phase::nonbonded);
    Region region(label);
    const auto [sums, in_range, flops_each] = pass();
    sums_ += sums;
    const auto listed = static_cast<double>(list_.pairs.size());
    const auto held = static_cast<double>(particles_.positions.size());
    region.count({.flops = flops_per_distance * listed + flops_each * in_range,
                  .useful_flops = (flops_per_distance + flops_each) * in_range,
                  .bytes = (sizeof(Pair) + 2 * sizeof(Vec3)) * listed + 4 * sizeof(Vec3) * in_range,
                  .streamed_bytes = sizeof(Pair) * listed + 3 * sizeof(Vec3) * held});
  }

  const Settings& settings_;
  const ForceField& field_;
  Particles particles_;
  NeighbourList list_;
  BondedTerms terms_;
  Embedding embedding_;
  std::unique_ptr<Mesh<double>> mesh_;
  std::vector<Quad<double>> charges_;
  ForceSums sums_;
  std::vector<double> outgoing_;
  std::vector<double> incoming_;
};

}  // namespace
}  // namespace mdperf::md::reference

std::unique_ptr<mdperf::md::Backend> mdperf::md::make_reference_backend(
    const BackendContext& context) {
  return std::make_unique<reference::ReferenceBackend>(context);
}
