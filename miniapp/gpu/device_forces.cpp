#include "miniapp/gpu/device_forces.hpp"

namespace mdperf::md::gpu {

DeviceForces::DeviceForces(Queue& queue, const BackendChoice& choice, const BackendContext& context)
    : queue_(queue),
      context_(context),
      sorter_(queue, context, choice.threads),
      sums_(queue, Stream::local),
      pairs_(queue, context, sorter_.slots(), sums_),
      own_list_(queue, context, sorter_, Partners::own) {
  const Teams& teams = context.teams;
  if (teams.particle_ranks() > 1) halo_list_.emplace(queue, context, sorter_, Partners::ghosts);
  if (choice.gpu.offload >= Offload::bonded && !context.field.term_parameters.empty()) {
    bonded_.emplace(queue, context, sorter_.slots(), sums_);
  }
  const Ewald* const ewald = context.field.ewald();
  if (ewald != nullptr && choice.gpu.offload >= Offload::pme && teams.world().size() == 1) {
    mesh_.emplace(queue, Stream::mesh, context.domain.box, *ewald, sums_);
  }
  uses_halo_stream_ = halo_list_ || bonded_ || choice.gpu.share != 1;
}

void DeviceForces::set_atoms(const LocalAtoms& atoms, const std::optional<CpuSlab>& slab) {
  sorter_.load(atoms, slab);
  if (bonded_) bonded_->set_terms(atoms.terms);
  if (const Ewald* const ewald = context_.field.ewald()) {
    std::vector<double> members(context_.field.kinds.size());
    for (const Atom& atom : atoms.home) ++members[context_.field.site(atom.id).kind];
    self_energy_ = 0;
    charged_ = 0;
    for (std::size_t kind = 0; kind < members.size(); ++kind) {
      const double charge = context_.field.kinds[kind].charge;
      self_energy_ -= members[kind] * self_energy(*ewald, charge);
      charged_ += charge != 0 ? static_cast<int>(members[kind]) : 0;
    }
  }
  search_lists();
}

void DeviceForces::search_lists() {
  own_list_.search();
  if (halo_list_) halo_list_->search();
}

bool DeviceForces::search_in_place() {
  sorter_.sort_again();
  return own_list_.search();
}

void DeviceForces::start(const StepPlan& plan) {
  if (plan.sums) sums_.clear();
  if (uses_halo_stream_) queue_.order(Stream::halo, Stream::local);
  if (mesh_) queue_.order(Stream::mesh, Stream::local);
  first_pass(own_list_, Stream::local, plan);
  if (!mesh_) return;
  const Slots& held = slots();
  mesh_->add_forces(
      {held.positions, held.forces, held.own_end, held.count(), charged_, context_.domain.centre()},
      plan.sums);
}

void DeviceForces::complete(const StepPlan& plan, const std::function<void(Field)>& exchange) {
  if (halo_list_) first_pass(*halo_list_, Stream::halo, plan);
  if (bonded_) bonded_->add_forces(Stream::halo, plan.sums);
  if (context_.field.embedded() == nullptr) return;
  exchange(Field::density);
  if (uses_halo_stream_) queue_.order(Stream::local, Stream::halo);
  pairs_.embed(Stream::local, plan.sums);
  if (uses_halo_stream_) queue_.order(Stream::halo, Stream::local);
  pairs_.add_forces(own_list_, Stream::local, plan.sums);
  exchange(Field::embedding_slope);
  if (halo_list_) pairs_.add_forces(*halo_list_, Stream::halo, plan.sums);
}

void DeviceForces::first_pass(PairList& list, Stream stream, const StepPlan& plan) {
  if (plan.prune && !plan.search) list.prune(stream);
  if (context_.field.embedded() != nullptr) {
    pairs_.add_densities(list, stream);
  } else {
    pairs_.add_forces(list, stream, plan.sums);
  }
}

void DeviceForces::join() {
  if (uses_halo_stream_) queue_.order(Stream::local, Stream::halo);
  if (mesh_) queue_.order(Stream::local, Stream::mesh);
}

ForceSums DeviceForces::sums() {
  const auto [energy, virial, pairs] = sums_.total();
  return {energy + pairs_.note_pairs_in_range(pairs) + self_energy_, virial};
}

double DeviceForces::resident_bytes() const {
  const double per_slot =
      3 * sizeof(Float4) + (context_.field.ewald() != nullptr ? sizeof(Float2) + sizeof(Tag) : 0);
  const double entries = own_list_.size().entries + (halo_list_ ? halo_list_->size().entries : 0);
  return per_slot * sorter_.slots().count() + sizeof(Entry) * entries +
         (bonded_ ? bonded_->bytes() : 0) + (mesh_ ? mesh_->bytes() : 0);
}

Build DeviceForces::build() const {
  return {.backend = queue_.device().info().api,
          .precision = Precision::mixed,
          .cluster_i = own_list_.tiling().i_size,
          .cluster_j = int{j_size}};
}

}  // namespace mdperf::md::gpu
