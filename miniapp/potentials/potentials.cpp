#include "miniapp/potentials/potentials.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "miniapp/physics/physics.hpp"

namespace mdperf::md {
namespace physics {
#define FUNCTION static
#include "potential_files.inc"
#undef FUNCTION
}  // namespace physics

namespace {

template <int index>
constexpr Potential describe_potential() {
  using File = physics::PotentialFile<double, index>;
  return {File::name, index, File::flops, File::energy_flops, [](double r2) {
            PairValue value;
            File::pair_potential(r2, &value.energy, &value.force_over_r);
            return value;
          }};
}

constexpr auto all_potentials = []<int... index>(std::integer_sequence<int, index...>) {
  return std::array{describe_potential<index>()...};
}(std::make_integer_sequence<int, physics::potential_count>());

}  // namespace

std::vector<std::string> potential_names() {
  std::vector<std::string> names;
  names.reserve(all_potentials.size());
  for (const Potential& potential : all_potentials) names.emplace_back(potential.name);
  return names;
}

const Potential& find_potential(std::string_view name) {
  for (const Potential& potential : all_potentials) {
    if (potential.name == name) return potential;
  }
  throw InputError(fmt::format("there is no pair potential {}; choose {}", name,
                               listed(potential_names(), "or")));
}

}  // namespace mdperf::md
