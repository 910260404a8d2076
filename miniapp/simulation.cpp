#include "miniapp/simulation.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/units.hpp"
#include "instrumentation/region.hpp"
#include "miniapp/bonded_assignment.hpp"
#include "miniapp/kept_atoms.hpp"
#include "miniapp/load_balance.hpp"
#include "miniapp/migration.hpp"
#include "miniapp/stop_signal.hpp"

namespace mdperf::md {
namespace {

const RegionLabel& migrate_label() {
  static const RegionLabel label("migrate atoms", Phase::migrate);
  return label;
}

const RegionLabel& import_label() {
  static const RegionLabel label("import ghosts", Phase::migrate);
  return label;
}

}  // namespace

Simulation::Simulation(const Teams& teams, const Domain& domain, const Settings& settings,
                       ForceField field, const BackendChoice& choice, std::vector<Atom> atoms,
                       const Progression& start)
    : ranks_(teams.own()),
      domain_(domain),
      settings_(settings),
      field_(std::move(field)),
      context_{teams, domain_, settings_, field_},
      threads_(choice.threads),
      backend_(make_backend(choice, context_)),
      halo_(ranks_, domain_, settings.list_cutoff(), field_.overhang()),
      home_(std::move(atoms)),
      step_(start.step),
      energies_{.heat = start.heat},
      initial_(start.initial) {
  search();
  compute_forces({.search = true, .sums = true});
  sum_over_ranks();
}

void Simulation::repeat_without_sums() {
  search();
  compute_forces({.search = true});
}

void Simulation::step(bool sum_energies) {
  const StepPlan plan = plan_next_step(sum_energies);
  if (backend_->step_alone(plan)) {
    searched_.reset();
  } else {
    backend_->advance(plan);
    if (plan.search) repartition();
    compute_forces(plan);
  }
  if (plan.sums) sum_over_ranks();
}

void Simulation::compute_forces(const StepPlan& plan) {
  backend_->start_forces(plan);
  if (!plan.search) halo_.exchange(Field::position, *backend_);
  backend_->compute_forces(plan, [&](Field field) { halo_.exchange(field, *backend_); });
  halo_.exchange(Field::force, *backend_);
  backend_->finish_forces(plan);
}

void Simulation::repartition() {
  if (KeptAtoms* const kept = backend_->kept_atoms()) return search_in_place(*kept);
  backend_->get_atoms(home_);
  if (domain_.is_balanced) {
    balance_load(domain_, home_, backend_->listed_pairs(),
                 narrowest_domain(settings_, field_.overhang()), ranks_);
  }
  search();
}

void Simulation::search() {
  check_motion(wrap_atoms(home_, domain_, settings_, threads_));
  if (ranks_.size() > 1) {
    {
      const Region region(migrate_label());
      migrate(home_, field_, domain_, ranks_);
    }
    const Region region(import_label());
    ghosts_ = halo_.import_ghosts(home_);
  }
  assign_terms(field_, domain_, home_, ghosts_, terms_);
  own_terms_ = terms_.size();
  backend_->set_atoms({home_, ghosts_, terms_});
  searched_ = {step_, energies_.heat};
}

void Simulation::search_in_place(KeptAtoms& atoms) {
  atoms.collect();
  Vec3 shift{};
  if (domain_.is_balanced && ranks_.size() > 1) {
    const Region region(balance_label());
    shift = move_walls(domain_, atoms.take_census(), backend_->listed_pairs(),
                       narrowest_domain(settings_, field_.overhang()), ranks_);
  }
  check_motion(atoms.wrap_atoms(shift));
  {
    const Region region(migrate_label());
    atoms.migrate();
  }
  {
    const Region region(import_label());
    atoms.import_ghosts(halo_);
  }
  own_terms_ = atoms.assign_terms();
  atoms.search_pairs();
  searched_.reset();
}

StepPlan Simulation::plan_next_step(bool sum_energies) {
  // The starting velocities are on the step, and later ones half a step behind it.
  const double kick = step_ == 0 ? settings_.timestep / 2 : settings_.timestep;
  const std::int64_t list_age = ++step_ % settings_.list_interval;
  const int pruning = settings_.prune_interval;
  energies_.heat += (velocity_scale_ * velocity_scale_ - 1) * energies_.kinetic;
  return {.kick = kick,
          .velocity_scale = std::exchange(velocity_scale_, 1),
          .search = list_age == 0,
          .prune = list_age != 0 && pruning > 0 && list_age % pruning == 0,
          .sums = sum_energies};
}

std::vector<Atom> Simulation::atoms() const {
  const KeptAtoms* const kept = backend_->kept_atoms();
  std::vector<Atom> current(kept != nullptr ? kept->own_atoms() : home_.size());
  backend_->get_atoms(current);
  return current;
}

RestartPoint Simulation::restart_point() const {
  if (searched_) return {{searched_->step, searched_->heat, initial_}, home_};
  return {{step_, energies_.heat, initial_}, atoms()};
}

bool Simulation::is_asked_to_stop() const {
  return ranks_.size() == 1 ? is_stop_requested() : is_asked_to_stop_;
}

void Simulation::check_motion(Motion motion) {
  static const RegionLabel check("check stability", Phase::collective);
  std::array counts{motion == Motion::blown_up ? 1.0 : 0.0,
                    motion == Motion::past_a_domain ? 1.0 : 0.0,
                    static_cast<double>(own_terms_.value_or(0)), is_stop_requested() ? 1.0 : 0.0};
  if (ranks_.size() > 1) {
    const Region region(check);
    ranks_.sum(counts);
  }
  const auto [blown_up, past_a_domain, terms, stops] = counts;
  is_asked_to_stop_ = stops > 0;
  if (blown_up > 0) report_blow_up();
  if (past_a_domain > 0) {
    throw RunError(fmt::format(
        "by step {} an atom had crossed a whole domain since the last search; search more often",
        step_));
  }
  if (own_terms_) check_terms(terms);
}

void Simulation::sum_over_ranks() {
  static const RegionLabel sum("sum energies", Phase::collective);
  const ForceSums forces = backend_->force_sums();
  const MotionSums motion = backend_->motion_sums(step_ == 0 ? 0 : settings_.timestep / 2);
  std::array sums{forces.energy, motion.kinetic, forces.virial + motion.constraint_virial,
                  static_cast<double>(own_terms_.value_or(0)), is_stop_requested() ? 1.0 : 0.0};
  if (ranks_.size() > 1) {
    const Region region(sum);
    ranks_.sum(sums);
  }
  is_asked_to_stop_ = sums[4] > 0;
  energies_ = {sums[0], sums[1], sums[2], energies_.heat};
  if (step_ == 0) initial_ = energies_;
  const double scale = std::abs(initial_.potential) + initial_.kinetic + std::abs(energies_.heat);
  const bool is_bounded = std::abs(energies_.conserved() - initial_.conserved()) <= scale;
  if (!is_bounded || !std::isfinite(energies_.virial)) report_blow_up();
  check_terms(sums[3]);
}

void Simulation::check_terms(double assigned) const {
  const std::int64_t total = count_terms(field_);
  if (std::llround(assigned) == total) return;
  throw RunError(fmt::format(
      "by step {} the ranks had found {} of {}, since a molecule reaches further than the halo; "
      "use a longer cut-off or skin, a shorter time step, or one rank",
      step_, format_count(std::llround(assigned)), format_count(total, "bonded term")));
}

void Simulation::report_blow_up() const {
  throw RunError(fmt::format(
      "the run blew up by step {}; use a shorter time step than {:g}, or search more often than "
      "every {} steps",
      step_, settings_.timestep, settings_.list_interval));
}

}  // namespace mdperf::md
