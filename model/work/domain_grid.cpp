#include "model/work/domain_grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/text.hpp"
#include "model/work/miniapp/mesh_grid.hpp"

namespace mdperf {
namespace {

Grid finest_grid(const Problem& problem, double minimum_cell) {
  constexpr double unlimited = 1e9;
  Grid grid{};
  for (int d = 0; d < 3; ++d) {
    const double fit = minimum_cell > 0 ? problem.box[d] / minimum_cell : unlimited;
    grid[d] = static_cast<int>(std::clamp(fit, 1.0, unlimited));
  }
  return grid;
}

std::vector<int> divisors_descending(int number) {
  std::vector<int> divisors;
  for (int d = 1; d <= number / d; ++d) {
    if (number % d != 0) continue;
    divisors.push_back(d);
    if (d != number / d) divisors.push_back(number / d);
  }
  std::ranges::sort(divisors, std::greater{});
  return divisors;
}

int largest_prime_factor(int number) {
  for (int d = 2; d <= number / d; ++d) {
    while (number % d == 0 && number > d) number /= d;
  }
  return number;
}

/// GROMACS refuses these counts, since their grids would be long and thin.
bool has_large_prime_factor(int pp_ranks) {
  const double prime = largest_prime_factor(pp_ranks);
  return pp_ranks > 12 && prime > 7 && std::pow(prime, 3) > std::pow(pp_ranks, 2);
}

}  // namespace

std::optional<Grid> choose_grid(const Problem& problem, int pp_ranks, double minimum_cell) {
  const Grid finest = finest_grid(problem, minimum_cell);
  const std::vector<int> divisors = divisors_descending(pp_ranks);
  const double reach =
      problem.list_cutoff + (problem.engine == Engine::miniapp ? 2 * problem.overhang() : 0);
  std::optional<Grid> best;
  double least = std::numeric_limits<double>::infinity();
  for (const int x : divisors) {
    for (const int y : divisors) {
      if (x > finest[0] || y > finest[1] || pp_ranks / x % y != 0) continue;
      const Grid grid{x, y, pp_ranks / x / y};
      if (grid[2] > finest[2]) continue;
      Vec3 held = cell_size(problem.box, grid);
      for (int d = 0; d < 3; ++d) held[d] += grid[d] > 1 ? reach : 0;
      if (volume(held) < least * (1 - 1e-9)) {
        least = volume(held);
        best = grid;
      }
    }
  }
  return best;
}

std::optional<std::string> decomposition_fault(const Problem& problem, int pp_ranks) {
  if (problem.engine == Engine::gromacs && has_large_prime_factor(pp_ranks)) {
    return fmt::format("GROMACS refuses {} particle ranks, for their large prime factor {}",
                       pp_ranks, largest_prime_factor(pp_ranks));
  }
  if (choose_grid(problem, pp_ranks, problem.minimum_cell)) return std::nullopt;
  return fmt::format("{} particle ranks have no decomposition, since at most {} domains fit",
                     pp_ranks, fmt::join(finest_grid(problem, problem.minimum_cell), " x "));
}

std::optional<std::string> mesh_fault(const Problem& problem, int mesh_ranks) {
  if (problem.engine != Engine::miniapp || !problem.pme) return std::nullopt;
  return miniapp::mesh_fault(*problem.pme, mesh_ranks);
}

std::string nearest_feasible(const Problem& problem, int pp_ranks) {
  const Grid finest = finest_grid(problem, problem.minimum_cell);
  const int most =
      static_cast<int>(std::min(1.0 * finest[0] * finest[1] * finest[2], 2.0 * pp_ranks));
  int fewer = std::min(pp_ranks, most);
  while (decomposition_fault(problem, fewer)) --fewer;
  std::vector<std::string> counts{std::to_string(fewer)};
  for (int more = pp_ranks + 1; more <= most && counts.size() < 2; ++more) {
    if (!decomposition_fault(problem, more)) counts.push_back(std::to_string(more));
  }
  return listed(counts, "or");
}

int choose_pme_ranks(const Problem& problem, int ranks, double share) {
  const int wanted = std::clamp(static_cast<int>(std::lround(share * ranks)), 1, ranks / 2);
  // A large common factor lets the two groups' grids line up, so that few atoms change hands.
  for (const bool needs_common_factor : {true, false}) {
    for (int pme = wanted; pme <= std::min(ranks / 2, 2 * wanted); ++pme) {
      const double common = std::gcd(pme, ranks - pme);
      if (needs_common_factor && common * common < pme) continue;
      if (!decomposition_fault(problem, ranks - pme) && !mesh_fault(problem, pme)) return pme;
    }
  }
  return wanted;
}

}  // namespace mdperf
