/// Atoms with charges, bonded terms or constraints. Those need them in their own order, so each
/// step copies the positions to the clusters and the forces back.
#pragma once

#include <memory>
#include <vector>

#include "miniapp/cpu/atom_arrays.hpp"
#include "miniapp/cpu/cluster_pairs.hpp"
#include "miniapp/cpu/threads.hpp"
#include "miniapp/mesh/ewald.hpp"
#include "miniapp/mesh/mesh.hpp"

namespace mdperf::md {

template <class Real, class Pairs = ClusterPairs<Real>>
class Molecules {
 public:
  Molecules(const BackendContext& context, int threads, Pairs& pairs)
      : context_(context),
        pairs_(pairs),
        threads_(threads),
        bonded_(make_bonded_forces<Real>(context, threads)) {
    if (const Ewald* ewald = context.field.ewald()) {
      mesh_ = make_mesh<Real>(context.teams, context.domain.box, *ewald, threads);
    }
  }

  Work set(const LocalAtoms& atoms) {
    own_ = static_cast<int>(atoms.home.size());
    all_ = own_ + static_cast<int>(atoms.ghosts.size());
    positions_.make_room(all_);
    forces_.make_room(all_);
    velocities_.make_room(own_);
    roles_.make_room(own_);
    ids_.make_room(own_);
    const double squared_charges =
        sum_over_threads(threads_, [&](int thread) { return fill(atoms, thread); });
    if (mesh_) self_energy_ = self_energy(*context_.field.ewald(), 1) * squared_charges;
    bonded_->set_terms(atoms.terms, all_);

    // Giving the atoms back in the clusters' order keeps neighbours in space close in memory.
    order_.clear();
    pairs_.for_each_atom(pairs_.home(), [&](int /*slot*/, int atom) {
      if (roles_[atom] == Role::free) order_.push_back(atom);
      if (roles_[atom] == Role::oxygen) order_.insert(order_.end(), {atom, atom + 1, atom + 2});
    });
    const double bytes = static_cast<double>(atoms.home.size_bytes() + atoms.ghosts.size_bytes()) +
                         3.0 * sizeof(Quad<Real>) * all_;
    return {.bytes = bytes, .streamed_bytes = bytes};
  }

  Work get(std::span<Atom> home) {
#pragma omp parallel for num_threads(threads_) schedule(static)
    for (int place = 0; place < own_; ++place) {
      const int atom = order_[place];
      home[place] = {converted<double>(positions_[atom]), converted<double>(velocities_[atom]),
                     ids_[atom]};
    }
    const double bytes = static_cast<double>(own_) * (sizeof(Atom) + 2 * sizeof(Quad<Real>) +
                                                      sizeof(std::int64_t) + sizeof(int));
    return {.bytes = bytes, .streamed_bytes = bytes};
  }

  std::vector<Vec3> forces() {
    std::vector<Vec3> all;
    all.reserve(order_.size());
    for (const int atom : order_) all.push_back(converted<double>(forces_[atom]));
    return all;
  }

  void advance(const StepPlan& plan) { advance_atoms(arrays(), plan, context_, threads_); }
  MotionSums motion_sums(double kick) { return sum_motion(arrays(), kick, context_, threads_); }

  Real& value(Field field, int atom, int dimension) {
    if (field == Field::position) return positions_[atom][dimension];
    return field == Field::force ? forces_[atom][dimension] : pairs_.value(field, atom, dimension);
  }

  void start_forces(const StepPlan& plan) {
    if (mesh_) mesh_->start(arrays().positions, context_.domain.centre(), plan.sums);
    pairs_.load_positions(first(positions_, all_));
  }

  void before_pairs() { pairs_.load_ghost_positions(first(positions_, all_)); }

  ForceSums after_pairs() {
    pairs_.unload(Field::force, first(forces_, all_), Unloading::replace);
    return bonded_->add_forces(first(positions_, all_), first(forces_, all_));
  }

  ForceSums finish_forces() {
    if (!mesh_) return {};
    return mesh_->finish(arrays().forces) += {.energy = -self_energy_};
  }

  [[nodiscard]] double resident_bytes() const {
    return (2.0 * all_ + own_) * sizeof(Quad<Real>) + (mesh_ ? mesh_->resident_bytes() : 0);
  }

 private:
  template <class Item>
  static std::span<Item> first(PageArray<Item>& array, int count) {
    return {array.data(), static_cast<std::size_t>(count)};
  }
  AtomArrays<Real> arrays() {
    return {first(positions_, own_), first(velocities_, own_), first(forces_, own_),
            first(roles_, own_)};
  }
  static Quad<Real> quad(const Vec3& vector, double scalar) {
    const auto [x, y, z] = converted<Real>(vector);
    return {x, y, z, static_cast<Real>(scalar)};
  }

  /// Returns the sum of the squared charges of the thread's atoms.
  double fill(const LocalAtoms& atoms, int thread) {
    double squares = 0;
    const IndexRange home = IndexRange{0, own_}.part(thread, threads_);
    for (int n = home.begin; n < home.end; ++n) {
      const Atom& atom = atoms.home[n];
      const Site site = context_.field.site(atom.id);
      const AtomKind& kind = context_.field.kinds[site.kind];
      positions_[n] = quad(atom.position, kind.charge);
      velocities_[n] = quad(atom.velocity, 1 / kind.mass);
      forces_[n] = {};
      roles_[n] = site.role;
      ids_[n] = atom.id;
      // As the mesh sees the charge, or its rounding would be left over in the energy.
      squares += static_cast<double>(positions_[n][3]) * positions_[n][3];
    }
    const IndexRange halo = IndexRange{own_, all_}.part(thread, threads_);
    for (int n = halo.begin; n < halo.end; ++n) {
      positions_[n] = quad(atoms.ghosts[n - own_].position, 0);
    }
    return squares;
  }

  BackendContext context_;
  Pairs& pairs_;
  int threads_;
  std::unique_ptr<BondedForces<Real>> bonded_;
  std::unique_ptr<Mesh<Real>> mesh_;
  int own_ = 0;
  int all_ = 0;  ///< With the ghosts.
  PageArray<Quad<Real>> positions_;
  PageArray<Quad<Real>> velocities_;
  PageArray<Quad<Real>> forces_;
  PageArray<Role> roles_;
  PageArray<std::int64_t> ids_;
  std::vector<int> order_;
  double self_energy_ = 0;
};

}  // namespace mdperf::md
