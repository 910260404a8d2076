#include "miniapp/gpu/offload_backend.hpp"

#include <chrono>
#include <cstring>

#include "miniapp/gpu/cpu_share.hpp"
#include "miniapp/gpu/device_forces.hpp"
#include "miniapp/gpu/host_sums.hpp"
#include "miniapp/mesh/mesh.hpp"

namespace mdperf::md::gpu {
namespace {

class OffloadBackend final : public Backend {
 public:
  OffloadBackend(const BackendChoice& choice, const BackendContext& context)
      : context_(context),
        threads_(choice.threads),
        queue_(*choice.gpu.device),
        device_(queue_, choice, context),
        parcels_(queue_, device_.slots(), choice.gpu.comm),
        copies_(queue_, device_.slots()),
        positions_(queue_.device()),
        device_forces_(queue_.device()) {
    if (choice.gpu.share != 1) share_.emplace(queue_, device_.slots(), choice, context);
    if (!device_.has_bonded() && !context.field.term_parameters.empty()) {
      bonded_ = make_bonded_forces<float>(context, threads_);
    }
    if (const Ewald* const ewald = context.field.ewald(); ewald != nullptr && !device_.has_mesh()) {
      mesh_ = make_mesh<float>(context.teams, context.domain.box, *ewald, threads_);
    }
  }

  void advance(const StepPlan& plan) override { advance_atoms(arrays(), plan, context_, threads_); }

  void get_atoms(std::span<Atom> home) override {
    static const RegionLabel label("collect atoms", Phase::search);
    const Region region(label);
    const std::vector<int> order = device_.sorter().own_order();
    const std::span positions = positions_.items();
#pragma omp parallel for num_threads(threads_) schedule(static)
    for (std::size_t place = 0; place < order.size(); ++place) {
      const int atom = order[place];
      home[place] = {widen(positions[atom]), widen(velocities_[atom]), ids_[atom]};
    }
  }

  void set_atoms(const LocalAtoms& atoms) override {
    static const RegionLabel label("load atoms", Phase::search);
    const Region region(label);
    device_.set_atoms(atoms, share_ ? std::optional(share_->set_atoms(atoms.home)) : std::nullopt);
    parcels_.forget_parcels();
    copies_.resize();
    keep(atoms);
    if (bonded_) bonded_->set_terms(atoms.terms, all().end);
  }

  void start_forces(const StepPlan& plan) override {
    static const DeviceLabel clear("clear forces", Phase::transfer);
    if (!plan.search) {
      queue_.run(clear, {}, [&] { device_.slots().forces.fill(Stream::local, 0); });
      copies_.upload_positions(Stream::local, positions_.items(), own());
    }
    device_.start(plan);
    if (mesh_) mesh_->start(arrays().positions, context_.domain.centre(), plan.sums);
  }

  void compute_forces(const StepPlan& plan, const std::function<void(Field)>& exchange) override {
    static const DeviceLabel download("download forces", Phase::transfer);
    if (!plan.search) copies_.upload_positions(Stream::halo, positions_.items(), ghosts());
    if (share_) share_->take_positions(positions_.items());
    device_.complete(plan, [&](Field field) {
      if (share_ && field == Field::density) share_->send_densities(plan);
      exchange(field);
      if (share_ && field == Field::embedding_slope) share_->fetch_slopes();
    });
    const DeviceArray<Float4>& result = device_.slots().forces;
    copies_.download(download, Stream::halo, result, device_forces_.items(), ghosts());
    device_.join();
    copies_.download(download, Stream::local, result, device_forces_.items(), own());
    compute_on_host(plan);
    if (ghosts().end > ghosts().begin) take_device_forces(Stream::halo, ghosts());
  }

  void finish_forces(const StepPlan& /*plan*/) override {
    if (mesh_ && context_.teams.mesh_ranks() > 0) host_sums_ += mesh_->finish(arrays().forces);
    take_device_forces(Stream::local, own());
  }

  ForceSums force_sums() override { return device_.sums() += host_sums_; }
  MotionSums motion_sums(double kick) override {
    return sum_motion(arrays(), kick, context_, threads_);
  }

  std::vector<Vec3> forces() override {
    std::vector<Vec3> all;
    for (const int atom : device_.sorter().own_order()) all.push_back(widen(forces_[atom]));
    return all;
  }

  std::span<const std::byte> pack(Field field, const Parcel& parcel, const Vec3& shift) override {
    if (!is_on_host(field)) return parcels_.pack(field, parcel, shift);
    const std::span<const Float4> from = field == Field::force ? forces_ : positions_.items();
    const Float4 moved = narrow(field == Field::force ? Vec3{} : shift, 0);
    out_.clear();
    for (const int atom : parcel.atoms) {
      out_.push_back(
          {from[atom][0] + moved[0], from[atom][1] + moved[1], from[atom][2] + moved[2]});
    }
    return std::as_bytes(std::span(out_));
  }

  std::span<std::byte> landing(Field field, const Parcel& parcel) override {
    if (!is_on_host(field)) return parcels_.landing(field, parcel);
    in_.resize(parcel.atoms.size());
    return std::as_writable_bytes(std::span(in_));
  }

  void unpack(Field field, const Parcel& parcel) override {
    if (!is_on_host(field)) return parcels_.unpack(field, parcel);
    const std::span<Float4> to = field == Field::force ? forces_ : positions_.items();
    for (std::size_t k = 0; k < in_.size(); ++k) {
      Float4& value = to[parcel.atoms[k]];
      for (int d = 0; d < 3; ++d) value[d] = in_[k][d] + (field == Field::force ? value[d] : 0);
    }
  }

  [[nodiscard]] double listed_pairs() const override { return device_.listed_pairs(); }
  [[nodiscard]] double resident_bytes() const override {
    return device_.resident_bytes() + (mesh_ ? mesh_->resident_bytes() : 0);
  }
  [[nodiscard]] Build build() const override { return device_.build(); }

 private:
  using Range = AtomCopies::Range;

  static bool is_on_host(Field field) { return field == Field::position || field == Field::force; }

  [[nodiscard]] Range own() const { return {0, static_cast<int>(ids_.size())}; }
  [[nodiscard]] Range all() const { return {0, static_cast<int>(forces_.size())}; }
  [[nodiscard]] Range ghosts() const { return {own().end, all().end}; }

  AtomArrays<float> arrays() {
    return {positions_.items().first(ids_.size()), velocities_,
            std::span(forces_).first(ids_.size()), roles_};
  }

  void keep(const LocalAtoms& atoms) {
    const std::size_t count = atoms.home.size() + atoms.ghosts.size();
    positions_.resize(count);
    device_forces_.resize(count);
    forces_.resize(count);
    velocities_.resize(atoms.home.size());
    roles_.resize(atoms.home.size());
    ids_.resize(atoms.home.size());
    const std::span positions = positions_.items();
    const ForceField& field = context_.field;
#pragma omp parallel for num_threads(threads_) schedule(static)
    for (std::size_t index = 0; index < ids_.size(); ++index) {
      const Atom& atom = atoms.home[index];
      const Site site = field.site(atom.id);
      positions[index] = narrow(atom.position, field.kinds[site.kind].charge);
      velocities_[index] = narrow(atom.velocity, 1 / field.kinds[site.kind].mass);
      roles_[index] = site.role;
      ids_[index] = atom.id;
    }
    std::size_t index = ids_.size();
    for (const Ghost& ghost : atoms.ghosts) {
      positions[index++] = narrow(ghost.position, field.kinds[field.site(ghost.id).kind].charge);
    }
  }

  void compute_on_host(const StepPlan& plan) {
    static const RegionLabel label("clear host forces", Phase::transfer);
    {
      const Region region(label);
#pragma omp parallel for num_threads(threads_) schedule(static)
      for (Float4& force : forces_) force = {};
    }
    host_sums_ = {};
    if (share_) host_sums_ += share_->add_forces(forces_, plan);
    if (bonded_) host_sums_ += bonded_->add_forces(positions_.items(), forces_);
    if (mesh_ && context_.teams.mesh_ranks() == 0) host_sums_ += mesh_->finish(arrays().forces);
  }

  void take_device_forces(Stream stream, Range range) {
    const auto start = std::chrono::steady_clock::now();
    queue_.wait(stream);
    if (share_) share_->note_wait(std::chrono::steady_clock::now() - start);
    const int count = range.end - range.begin;
    add_device_forces(device_forces_.items().subspan(range.begin, count),
                      std::span(forces_).subspan(range.begin, count), threads_);
  }

  BackendContext context_;
  int threads_;
  Queue queue_;
  DeviceForces device_;
  DeviceParcels parcels_;
  AtomCopies copies_;
  std::optional<CpuShare> share_;
  std::unique_ptr<BondedForces<float>> bonded_;
  std::unique_ptr<Mesh<float>> mesh_;
  PinnedArray<Float4> positions_;
  PinnedArray<Float4> device_forces_;
  std::vector<Float4> forces_;
  std::vector<Float4> velocities_;
  std::vector<Role> roles_;
  std::vector<std::int64_t> ids_;
  std::vector<std::array<float, 3>> out_;
  std::vector<std::array<float, 3>> in_;
  ForceSums host_sums_;
};

}  // namespace

std::unique_ptr<Backend> make_offload_backend(const BackendChoice& choice,
                                              const BackendContext& context) {
  return std::make_unique<OffloadBackend>(choice, context);
}

}  // namespace mdperf::md::gpu
