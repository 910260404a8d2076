/// The built-in potential is the copper of Zhou, Johnson and Wadley (Phys. Rev. B 69, 144113,
/// 2004), tapered to end at the cut-off of LAMMPS's EAM benchmark, so that both have the same work.
#include "miniapp/workloads/copper.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "miniapp/workloads/eam_table.hpp"
#include "miniapp/workloads/lattice.hpp"
#include "miniapp/workloads/settings.hpp"

namespace mdperf::md {
namespace {

// LAMMPS's constants for its metal units.
constexpr Units metal_units{.system = UnitSystem::si,
                            .length = 1e-10,
                            .time = 1e-12,
                            .boltzmann = 8.617343e-5,
                            .pressure = 1.6021765e6};
constexpr double gram_per_mole = 1.0364269e-4;

constexpr double copper_cutoff = 4.95;
constexpr double copper_host_density = 21.175871;

/// From 1 beyond the third shell of neighbours to 0 at the cut-off, with two smooth derivatives.
double taper(double r) {
  constexpr double start = 4.5;
  const double t = std::clamp((r - start) / (copper_cutoff - start), 0.0, 1.0);
  return 1 - t * t * t * (10 - 15 * t + 6 * t * t);
}

double damped_exponential(double r, double decay, double range) {
  const double x = r / 2.556162;
  return taper(r) * std::exp(-decay * (x - 1)) / (1 + std::pow(x - range, 20));
}

double attraction(double r) { return damped_exponential(r, 4.334731, 0.756515); }

double copper_density(double r) { return 1.554485 * attraction(r); }

double copper_pair_times_r(double r) {
  return r * (0.396620 * damped_exponential(r, 8.127620, 0.308782) - 0.548085 * attraction(r));
}

double copper_embedding(double density) {
  const auto cubic = [](const std::array<double, 4>& c, double x) {
    return c[0] + x * (c[1] + x * (c[2] + x * c[3]));
  };
  const double x = density / copper_host_density;
  if (x < 0.85) return cubic({-2.170269, -0.263788, 1.088878, -0.817603}, x / 0.85 - 1);
  if (x < 1.15) return cubic({-2.19, 0, 0.561830, -2.100595}, x - 1);
  const double power = std::pow(density / 21.175395, 0.310490);
  return -2.186568 * (1 - std::log(power)) * power;
}

Spline tabulate(double (*function)(double), double end) {
  constexpr int intervals = 500;
  std::vector<double> values(intervals + 1);
  for (int k = 0; k <= intervals; ++k) values[k] = function(k * end / intervals);
  return spline_through(values, end / intervals);
}

EamTable analytic_copper() {
  return {.mass = 63.546,
          .lattice_constant = 3.615,
          .cutoff = copper_cutoff,
          .functions = {.density = tabulate(copper_density, copper_cutoff),
                        .pair_times_r = tabulate(copper_pair_times_r, copper_cutoff),
                        .embedding = tabulate(copper_embedding, 4 * copper_host_density)}};
}

}  // namespace

Scenario make_copper(const Request& request) {
  const EamTable table = request.potential ? read_eam_table(*request.potential) : analytic_copper();
  const FccBlock block = fcc_block(request);
  const Settings defaults{
      .cutoff = table.cutoff, .skin = 1, .timestep = 0.005, .list_interval = 10};
  Scenario scenario{
      .name = request.workload,
      .units = metal_units,
      .box = block.size(table.lattice_constant),
      .peak_density = 4 / std::pow(table.lattice_constant, 3),
      .settings = choose_settings(request, defaults),
      .field = {.interaction = table.functions, .kinds = {{.mass = table.mass * gram_per_mole}}},
      .temperature = request.temperature.value_or(1600)};
  fill_with_fcc(scenario, block, request.seed);
  return scenario;
}

}  // namespace mdperf::md
