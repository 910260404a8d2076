#include "miniapp/workloads/melt.hpp"

#include <cmath>

#include "miniapp/potentials/potentials.hpp"
#include "miniapp/workloads/lattice.hpp"
#include "miniapp/workloads/settings.hpp"

namespace mdperf::md {
namespace {

/// `before` and `after` are the vacuum on either side along x, in sides of the crystal.
Scenario melting_block(const Request& request, double default_density, double before,
                       double after) {
  const double density = request.density.value_or(default_density);
  FccBlock block = fcc_block(request);
  const Vec3 size = block.size(std::cbrt(4 / density));
  block.start = before * size[0];
  const Potential& potential = find_potential(request.potential.value_or("lj"));
  Scenario scenario{.name = request.workload,
                    .box = {(before + 1 + after) * size[0], size[1], size[2]},
                    .peak_density = density,
                    .settings = choose_settings(request, Settings{}),
                    .field = {.interaction = PairPotential{std::string(potential.name)}},
                    .temperature = request.temperature.value_or(1.44)};
  fill_with_fcc(scenario, block, request.seed);
  return scenario;
}

}  // namespace

/// The density, temperature and settings are those of LAMMPS's melt benchmark.
Scenario make_melt(const Request& request) { return melting_block(request, 0.8442, 0, 0); }

Scenario make_slab(const Request& request) { return melting_block(request, 0.78, 0.25, 0.75); }

}  // namespace mdperf::md
