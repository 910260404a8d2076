#include "miniapp/gpu/resident_backend.hpp"

#include <algorithm>

#include "miniapp/gpu/device_forces.hpp"
#include "miniapp/gpu/device_migration.hpp"
#include "miniapp/gpu/device_motion.hpp"
#include "miniapp/gpu/device_terms.hpp"
#include "miniapp/gpu/remote_mesh.hpp"
#include "miniapp/gpu/slot_copies.hpp"

namespace mdperf::md::gpu {
namespace {

class ResidentBackend final : public Backend, private KeptAtoms {
 public:
  ResidentBackend(const BackendChoice& choice, const BackendContext& context)
      : context_(context),
        threads_(choice.threads),
        uses_graphs_(choice.gpu.graphs),
        queue_(*choice.gpu.device),
        forces_(queue_, choice, context),
        motion_(queue_, context, forces_.slots()),
        parcels_(queue_, forces_.slots(), choice.gpu.comm),
        copies_(queue_, forces_.slots()),
        host_positions_(queue_.device()),
        host_vectors_(queue_.device()) {
    if (context.field.ewald() != nullptr && !forces_.has_mesh()) {
      remote_mesh_.emplace(queue_, context, forces_.slots(), choice.gpu.comm);
    }
    const bool has_terms = forces_.has_bonded();
    if (context.teams.world().size() > 1 && (!has_terms || DeviceTerms::can_deal(context.field))) {
      migration_.emplace(queue_, context, forces_.sorter(), choice.gpu.comm);
      if (has_terms) terms_.emplace(queue_, context);
    }
  }

  bool step_alone(const StepPlan& plan) override {
    if (context_.teams.world().size() > 1) return false;
    const auto step = [&] {
      motion_.advance(plan);
      if (plan.search && forces_.search_in_place()) graphs_ = {};
      forces_.start(plan);
      forces_.complete(plan, [](Field /*field*/) {});
      forces_.join();
    };
    const bool is_usual = !plan.search && !plan.sums && plan.velocity_scale == 1 &&
                          plan.kick == context_.settings.timestep;
    if (uses_graphs_ && is_usual) {
      queue_.replay(graphs_[plan.prune ? 1 : 0], step);
    } else {
      step();
    }
    return true;
  }

  void advance(const StepPlan& plan) override { motion_.advance(plan); }

  KeptAtoms* kept_atoms() override { return migration_ ? this : nullptr; }

  void get_atoms(std::span<Atom> home) override {
    static const RegionLabel label("collect atoms", Phase::search);
    const Region region(label);
    if (migration_) note_ids(migration_->download_atoms());
    download(forces_.slots().positions, host_positions_);
    download(forces_.slots().velocities, host_vectors_);
    const std::vector<int> order = forces_.sorter().own_order();
    const std::span positions = host_positions_.items();
    const std::span velocities = host_vectors_.items();
#pragma omp parallel for num_threads(threads_) schedule(static)
    for (std::size_t place = 0; place < order.size(); ++place) {
      const int atom = order[place];
      home[place] = {widen(positions[atom]), widen(velocities[atom]), ids_[atom]};
    }
  }

  void set_atoms(const LocalAtoms& atoms) override {
    static const RegionLabel label("load atoms", Phase::search);
    const Region region(label);
    graphs_ = {};
    forces_.set_atoms(atoms, std::nullopt);
    motion_.set_atoms(atoms.home);
    parcels_.forget_parcels();
    resize_copies();
    note_ids(atoms.home);
    if (migration_) migration_->set_atoms(atoms.home);
  }

  void start_forces(const StepPlan& plan) override {
    if (remote_mesh_) remote_mesh_->pack();
    forces_.start(plan);
    if (remote_mesh_) remote_mesh_->send(plan.sums);
  }

  void compute_forces(const StepPlan& plan, const std::function<void(Field)>& exchange) override {
    forces_.complete(plan, exchange);
  }

  void finish_forces(const StepPlan& /*plan*/) override {
    if (remote_mesh_) mesh_sums_ = remote_mesh_->add_forces();
    forces_.join();
  }

  ForceSums force_sums() override { return forces_.sums() += mesh_sums_; }
  MotionSums motion_sums(double kick) override { return motion_.sums(kick); }

  std::vector<Vec3> forces() override {
    download(forces_.slots().forces, host_vectors_);
    std::vector<Vec3> all;
    for (const int atom : forces_.sorter().own_order())
      all.push_back(widen(host_vectors_.items()[atom]));
    return all;
  }

  std::span<const std::byte> pack(Field field, const Parcel& parcel, const Vec3& shift) override {
    return parcels_.pack(field, parcel, shift);
  }
  std::span<std::byte> landing(Field field, const Parcel& parcel) override {
    return parcels_.landing(field, parcel);
  }
  void unpack(Field field, const Parcel& parcel) override { parcels_.unpack(field, parcel); }

  [[nodiscard]] double listed_pairs() const override { return forces_.listed_pairs(); }
  [[nodiscard]] double resident_bytes() const override { return forces_.resident_bytes(); }
  [[nodiscard]] Build build() const override { return forces_.build(); }

 private:
  void collect() override { migration_->collect(); }
  LoadCensus take_census() override { return migration_->take_census(); }
  Motion wrap_atoms(const Vec3& shift) override { return migration_->wrap_atoms(shift); }
  void migrate() override { migration_->migrate(); }
  void import_ghosts(Halo& halo) override { migration_->import_ghosts(halo, parcels_); }
  std::size_t assign_terms() override {
    if (!terms_) return 0;
    terms_->deal(migration_->records(), *forces_.bonded());
    return forces_.bonded()->count();
  }
  void search_pairs() override {
    motion_.gain_waters(migration_->load_slots());
    forces_.search_lists();
    resize_copies();
  }
  [[nodiscard]] std::size_t own_atoms() const override { return forces_.slots().own_atoms; }

  void resize_copies() {
    copies_.resize();
    host_positions_.resize(own_atoms());
    host_vectors_.resize(own_atoms());
  }

  void note_ids(std::span<const Atom> home) {
    ids_.resize(home.size());
    std::ranges::transform(home, ids_.begin(), &Atom::id);
  }

  AtomCopies::Range own() { return {0, forces_.slots().own_atoms}; }

  void download(const DeviceArray<Float4>& array, PinnedArray<Float4>& host) {
    static const DeviceLabel label("download atoms", Phase::transfer);
    copies_.download(label, Stream::local, array, host.items(), own());
  }

  BackendContext context_;
  int threads_;
  bool uses_graphs_;
  Queue queue_;
  DeviceForces forces_;
  DeviceMotion motion_;
  DeviceParcels parcels_;
  AtomCopies copies_;
  std::optional<DeviceMigration> migration_;
  std::optional<DeviceTerms> terms_;
  PinnedArray<Float4> host_positions_;
  PinnedArray<Float4> host_vectors_;  ///< Velocities or forces, on their way.
  std::vector<std::int64_t> ids_;
  std::optional<RemoteMesh> remote_mesh_;
  ForceSums mesh_sums_;
  std::array<std::unique_ptr<Graph>, 2> graphs_;  ///< Of a step without pruning, and with it.
};

}  // namespace

std::unique_ptr<Backend> make_resident_backend(const BackendChoice& choice,
                                               const BackendContext& context) {
  return std::make_unique<ResidentBackend>(choice, context);
}

}  // namespace mdperf::md::gpu
