#include "miniapp/workloads/stand_in.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "miniapp/mesh/ewald.hpp"

namespace mdperf::md {
namespace {

/// Further from the workload's own than this factor, a system has other work. It allows for a box
/// that is estimated from the PME grid.
constexpr double density_leeway = 1.7;
constexpr double longest_water_step = 5.001e-15;

[[noreturn]] void refuse_run(const Profile& profile, const std::string& reason) {
  throw InputError(
      fmt::format("{}: no workload can stand in for this run: {}", name_of(profile), reason));
}

std::string resembling_workload(const Profile& profile) {
  const Workload& run = profile.workload;
  const std::string style = run.pair_style.value_or("");
  const bool is_reduced = run.units == UnitSystem::lj;
  if (run.pme && !is_reduced) return "water";
  if (!run.electrostatics && !run.pme) {
    if (is_reduced && (style.starts_with("lj/cut") || style.starts_with("morse"))) return "lj";
    if (!is_reduced && style.starts_with("eam")) return "eam";
  }
  const std::string found =
      !style.empty() ? "its pair style is " + style + (is_reduced ? "" : ", in physical units")
      : run.electrostatics ? "its electrostatics are " + *run.electrostatics
                           : "the log names no interaction";
  refuse_run(profile, printable(found) +
                          "; there are stand-ins for PME or PPPM with a known grid and for eam, in "
                          "physical units, and for lj/cut or morse in lj units");
}

void check_described(const Profile& profile) {
  if (profile.code == miniapp_code) {
    refuse_run(profile, "it is mdperf-md's own; repeat its provenance.command");
  }
  const Workload& run = profile.workload;
  const auto need = [&](bool is_known, const char* what, const char* example) {
    if (is_known) return;
    refuse_run(profile, fmt::format("its {} is not known; state it with mdperf import --given {}",
                                    what, example));
  };
  need(run.atoms.has_value(), "atom count", "atoms=50000");
  need(run.cutoff || run.list_cutoff, "cut-off", "cutoff=1.2nm");
  need(run.timestep.has_value(), "time step (a minimisation has none)", "timestep=2fs");
}

/// `usual` is the default scenario of the workload.
void check_matter(const Profile& profile, const Scenario& usual) {
  const Workload& run = profile.workload;
  if (usual.field.water && *run.timestep > longest_water_step) {
    refuse_run(profile, fmt::format("its time step is {}, and water is stable only up to 5 fs",
                                    format_quantity(*run.timestep, Dimension::time)));
  }
  if (!run.box || run.units == UnitSystem::lj) return;
  const double density = static_cast<double>(*run.atoms) / volume((1 / nanometre) * *run.box);
  const double own = usual.peak_density * std::pow(nanometre / usual.units.length, 3);
  if (std::max(density / own, own / density) <= density_leeway) return;
  refuse_run(profile, fmt::format("it has {} atoms per nm^3, and {} has {}; vacuum and "
                                  "coarse-grained models have no stand-in",
                                  format_number(density), usual.name, format_number(own)));
}

template <class Value>
void fill_in(std::optional<Value>& option, const auto& value) {
  if (!option) option = value;
}

void copy_lists(const Workload& run, const Scenario& usual, Request& request) {
  const double length = usual.units.length;
  // Without a cut-off, LAMMPS's log gives the list's; its default skins are 0.3 and 2 angstroms.
  const double usual_skin = run.units == UnitSystem::lj ? 0.3 : 0.2 * nanometre;
  const double cutoff = run.cutoff ? *run.cutoff : *run.list_cutoff - usual_skin;
  const auto skin_of = [&](double radius) { return std::max(0.0, radius - cutoff) / length; };
  if (usual.field.embedded() == nullptr) fill_in(request.cutoff, cutoff / length);
  const bool keeps_lists = !request.skin && !request.list_interval && !request.prune_interval;
  if (run.list_cutoff) fill_in(request.skin, skin_of(*run.list_cutoff));
  fill_in(request.list_interval, run.list_interval);
  if (!run.pruned_cutoff) {
    fill_in(request.prune_interval, 0);
  } else if (keeps_lists && *run.pruned_cutoff < run.list_cutoff) {
    request.pruned_skin = skin_of(*run.pruned_cutoff);
    if (run.prune_interval < run.list_interval) request.prune_interval = run.prune_interval;
  }
}

/// Of a system with other atoms than the run's, only the spacing can be the same.
void copy_mesh(const Workload& run, bool keeps_atoms, Request& request) {
  fill_in(request.pme_order, std::clamp(run.pme->order, lowest_order, highest_order));
  if (request.pme_spacing) return;
  request.pme_grid = run.pme->grid;
  if (keeps_atoms) return;
  const double growth =
      std::cbrt(static_cast<double>(*request.atoms) / static_cast<double>(*run.atoms));
  for (int& points : *request.pme_grid) points = fast_fft_size(growth * points, *request.pme_order);
}

}  // namespace

std::optional<Vec3> bonded_terms_of(const Profile& profile) {
  if (profile.operations.empty() || !profile.steps) return std::nullopt;
  Vec3 terms{};
  for (const Operation& operation : profile.operations) {
    if (operation.phase != Phase::bonded) continue;
    const std::string name = lower_case(operation.name);
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    // What is left, such as a 1-4 pair or a position restraint, is a function of one distance.
    const Vec3 counts_as = has("cmap")                         ? Vec3{0, 0, 2}
                           : has("propers") || has("dihedral") ? Vec3{0, 0, 1}
                           : has("urey")                       ? Vec3{1, 1, 0}
                           : has("angle")                      ? Vec3{0, 1, 0}
                                                               : Vec3{1, 0, 0};
    terms = terms + (operation.count / static_cast<double>(*profile.steps)) * counts_as;
  }
  // The table leaves out what a GPU computes, and dihedrals go there if any term does.
  if (uses_gpus(profile) && terms[2] == 0) return std::nullopt;
  return terms;
}

Request stand_in_for(const Profile& profile, Request given) {
  const Workload& run = profile.workload;
  Request request = std::move(given);
  if (profile.code != miniapp_code) request.workload = resembling_workload(profile);
  check_described(profile);
  const Scenario usual = make_scenario({.workload = request.workload});
  check_matter(profile, usual);

  const auto atoms = static_cast<double>(*run.atoms);
  fill_in(request.atoms, run.atoms);
  fill_in(request.timestep, *run.timestep / usual.units.time);
  request.shape = run.box;
  copy_lists(run, usual, request);
  if (run.units == UnitSystem::lj) {
    if (run.box) fill_in(request.density, atoms / volume(*run.box));
    if (run.pair_style->starts_with("morse")) fill_in(request.potential, "morse");
  } else if (run.pme) {
    copy_mesh(run, request.atoms == run.atoms, request);
    if (const auto terms = bonded_terms_of(profile)) request.bonded_load = (1 / atoms) * *terms;
  }
  return request;
}

}  // namespace mdperf::md
