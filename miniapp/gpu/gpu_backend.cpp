#include "miniapp/gpu/gpu_backend.hpp"

#include <cmath>
#include <stdexcept>

#include "miniapp/gpu/offload_backend.hpp"
#include "miniapp/gpu/resident_backend.hpp"
#include "miniapp/gpu/travel.hpp"
#include "miniapp/gpu/zone_layout.hpp"

namespace mdperf::md {

std::unique_ptr<Backend> make_gpu_backend(const BackendChoice& choice,
                                          const BackendContext& context) {
  if (context.domain.halo != HaloMethod::eighth) {
    throw std::invalid_argument("a GPU's zones are those of the eighth shell");
  }
  return choice.gpu.offload == Offload::resident ? gpu::make_resident_backend(choice, context)
                                                 : gpu::make_offload_backend(choice, context);
}

double gpu_bytes(const BackendContext& context, double home_atoms, double ghosts, double density,
                 bool with_mesh) {
  const double reach = context.settings.list_cutoff();
  const double columns = gpu::lay_out_zones(context.domain, reach, density, {}).grid.columns;
  const double slots =
      home_atoms + ghosts > 0 ? home_atoms + ghosts + columns * double{gpu::super_size} : 0;
  // The longest list sets the room for all. It has the j-clusters in two thirds of the cube that a
  // supercluster reaches, and a quarter to spare.
  const double side = 1.3 * std::cbrt(double{gpu::super_size} / density) + 2 * reach;
  const double entries = 1.25 * 2 / 3 * density * side * side * side / double{gpu::j_size};
  const int lists = (context.settings.prune_interval > 0 ? 2 : 1) * (ghosts > 0 ? 2 : 1);
  // The atoms, their copy during a sort, the sort's tables and the buffers of the transfers.
  const double per_slot = 190 + lists * sizeof(gpu::Entry) * entries / double{gpu::super_size};
  const Ewald* const ewald = context.field.ewald();
  // The grid, its spectrum, and as much again for the FFT's work space.
  const double points =
      with_mesh && ewald != nullptr ? static_cast<double>(cell_count(ewald->grid)) : 0;
  // Beside other ranks: two records of each atom, and the lists of those that leave.
  // Bonded terms add a hash table, and room for one of each arity.
  const double terms = context.field.term_parameters.empty() ? 0 : 32 + 3 * sizeof(gpu::BondedTerm);
  const double records =
      context.teams.world().size() > 1 ? 2 * sizeof(gpu::AtomRecord) + 8 + terms : 0;
  return (per_slot + records) * slots + 4 * sizeof(float) * points;
}

double gpu_mesh_bytes(const BackendContext& context, double atoms) {
  const int ranks = context.teams.mesh_ranks();
  const auto points = static_cast<double>(cell_count(context.field.ewald()->grid));
  // A split mesh has the two buffers and the result of each transpose, and routes its atoms.
  const double grids = ranks == 1 ? 4 : 11;
  const double quads = ranks == 1 ? 2 : 8;
  return (grids * sizeof(float) * points + quads * sizeof(gpu::Float4) * atoms) / ranks;
}

}  // namespace mdperf::md
