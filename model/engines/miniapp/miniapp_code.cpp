#include "model/engines/miniapp/miniapp_code.hpp"

#include <algorithm>
#include <numeric>

#include "core/backends.hpp"
#include "model/engines/miniapp/membrane_box.hpp"
#include "model/engines/miniapp/mesh_grid.hpp"

namespace mdperf::engines {
namespace {

Material material_of(const Workload& workload) {
  Material material{.is_embedded = workload.pair_style == "eam",
                    .is_lennard_jones = !workload.pair_style,
                    .grows_in_plane = workload.name == "membrane",
                    .crystal = workload.crystal};
  material.pair_flops = workload.pair_flops.value_or(material.pair_flops);
  if (const auto& molecules = workload.molecules) {
    const auto each = [&](std::int64_t count) {
      return static_cast<double>(count) / static_cast<double>(*workload.atoms);
    };
    material.waters = std::min(each(molecules->rigid_waters), 1.0 / 3);
    material.terms = {each(molecules->bonds), each(molecules->angles), each(molecules->dihedrals)};
  }
  if (const auto& layers = workload.layers) {
    const double total = std::accumulate(layers->shares.begin(), layers->shares.end(), 0.0);
    if (total == 0) return material;
    for (double& share : material.layers.emplace(*layers).shares) share /= total;
  }
  return material;
}

}  // namespace

std::optional<std::string> MiniAppCode::potential_of(const Profile& run) const {
  if (run.workload.pair_style == "eam") return "eam";
  return run.workload.units == UnitSystem::lj ? "lj" : "biomolecular";
}

void MiniAppCode::read(const Profile& run, System& system, Notes& notes) const {
  constexpr Vec3 term_flops{60, 170, 230};  // Of a bond, an angle and a dihedral, on a GPU.
  const Workload& workload = run.workload;
  system.minimum_cell = workload.minimum_cell.value_or(system.list_cutoff);
  system.lists_atoms = workload.neighbors.has_value();
  system.listed_pairs = workload.neighbors;
  system.material = material_of(workload);
  const Vec3& terms = system.material.terms;
  system.bonded_flops = std::inner_product(terms.begin(), terms.end(), term_flops.begin(), 0.0);
  system.is_balanced = run.layout.balanced == true;
  system.simd_bits = run.build.simd_bits.value_or(system.simd_bits);
  // A grid that the default spacing does not give was copied from another program's run.
  if (auto& pme = system.pme;
      pme && !pme->spacing && miniapp::mesh_grid(system.box, *pme) != pme->grid) {
    pme->spacing = std::ranges::max(cell_size(system.box, pme->grid));
  }
  if (run.build.cluster_i == 1 && !workload.neighbors) {
    notes.assume(EngineNote::miniapp_reference_costs);
  }
  if (system.is_balanced) {
    notes.assume(EngineNote::miniapp_balanced);
  }
}

void MiniAppCode::read_run(const Profile& run, Placement& placement, Occasion& /*occasion*/) const {
  const std::string command = run.provenance.command.value_or("");
  const auto has = [&](const char* option) { return command.find(option) != std::string::npos; };
  placement.replays_graphs =
      backend_has(run.build.backend.value_or(""), &BackendKind::has_graphs) &&
      placement.offloads(GpuTask::update) && placement.ranks == 1 && !has("--graphs off") &&
      !has("--graphs=off") && !has("--counters");
}

void MiniAppCode::adapt(const System& before, System& system) const {
  Material& material = system.material;
  if (material.grows_in_plane && system.atoms != before.atoms) {
    system.box = miniapp::membrane_box(before.box, before.atoms, system.atoms);
  }
  if (auto& crystal = material.crystal; crystal && system.atoms != before.atoms) {
    const double cells = std::max(1.0, std::round(system.box[0] / (2 * crystal->spacing)));
    crystal->spacing = system.box[0] / (2 * cells);
  }
  // Its halo comes from the next domain only.
  system.minimum_cell += system.cutoff - before.cutoff;
  if (!system.pme) return;
  if (system.cutoff != before.cutoff) {
    system.pme->spacing =
        system.cutoff / before.cutoff * before.pme->spacing.value_or(miniapp::default_mesh_spacing);
  }
  system.pme->grid = miniapp::mesh_grid(system.box, *system.pme);
}

std::optional<Note> MiniAppCode::mesh_fault(const System& system, int ranks) const {
  return system.pme ? miniapp::mesh_fault(*system.pme, ranks) : std::nullopt;
}

}  // namespace mdperf::engines
