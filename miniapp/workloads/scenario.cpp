#include "miniapp/workloads/scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/text.hpp"
#include "miniapp/workloads/copper.hpp"
#include "miniapp/workloads/melt.hpp"
#include "miniapp/workloads/membrane.hpp"
#include "miniapp/workloads/solution.hpp"

namespace mdperf::md {
namespace {

enum class Matter : std::uint8_t { simple, metal, aqueous };

struct Generator {
  const char* name;
  Matter matter;
  Scenario (*make)(const Request&);
};

constexpr std::array<Generator, 5> generators{{{"lj", Matter::simple, make_melt},
                                               {"water", Matter::aqueous, make_solution},
                                               {"eam", Matter::metal, make_copper},
                                               {"membrane", Matter::aqueous, make_membrane},
                                               {"slab", Matter::simple, make_slab}}};

void check_applicable(const Request& request, Matter matter) {
  const auto refuse = [&](bool is_given, const char* option, const char* reason) {
    if (!is_given) return;
    throw UsageError(fmt::format("{} does not apply to {}, {}", option, request.workload, reason));
  };
  if (matter != Matter::simple) {
    refuse(request.density.has_value(), "--density", "whose density is fixed");
  }
  if (matter == Matter::metal) {
    refuse(request.cutoff.has_value(), "--cutoff", "whose potential has its own");
    refuse(request.shifted.value_or(false), "--shift", "whose potential ends at 0");
  }
  if (matter == Matter::aqueous) {
    refuse(request.potential.has_value(), "--potential", "whose force field is fixed");
  } else {
    refuse(request.pme_order.has_value(), "--pme-order", "which has no charges");
    refuse(request.pme_spacing.has_value(), "--pme-spacing", "which has no charges");
    refuse(request.ewald_tolerance.has_value(), "--ewald-tolerance", "which has no charges");
  }
}

void check_ranges(const Request& request) {
  const auto check = [](const auto& given, const char* option, double least, double most) {
    const double value = given ? static_cast<double>(*given) : least;
    if (value >= least && value <= most) return;
    throw InputError(
        fmt::format("{} is {:g}, but must be from {:g} to {:g}", option, value, least, most));
  };
  check(request.atoms, "--atoms", 1, 1e15);
  check(request.density, "--density", 1e-3, 10);
  check(request.temperature, "--temperature", 0, 1e5);
  check(request.cutoff, "--cutoff", 0.5, 100);
  check(request.skin, "--skin", 0, 100);
  check(request.timestep, "--timestep", 1e-9, 1e3);
  check(request.list_interval, "--list-interval", 1, 1e6);
  check(request.prune_interval, "--prune-interval", 0, 1e6);
}

}  // namespace

std::vector<std::string> workload_names() {
  std::vector<std::string> names(generators.size());
  std::ranges::transform(generators, names.begin(), &Generator::name);
  return names;
}

Scenario make_scenario(const Request& request) {
  for (const Generator& generator : generators) {
    if (generator.name != request.workload) continue;
    check_applicable(request, generator.matter);
    check_ranges(request);
    return generator.make(request);
  }
  throw UsageError(fmt::format("there is no workload \"{}\"; use {}", printable(request.workload),
                               listed(workload_names(), "or")));
}

}  // namespace mdperf::md
