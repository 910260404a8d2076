#include "miniapp/app/resources.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "core/units.hpp"
#include "miniapp/gpu/gpu_backend.hpp"

namespace mdperf::md {
namespace {

/// The cores that this process may run on, with only the hardware threads that it may use.
std::vector<Core> bound_cores(const Topology& topology) {
  std::vector<int> bound = bound_hardware_threads();
  // An OpenMP runtime that binds has narrowed this thread to the first of the process's places.
  for (int place = 0; place < omp_get_num_places(); ++place) {
    const std::size_t known = bound.size();
    bound.resize(known + omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, bound.data() + known);
  }
  std::vector<Core> cores = topology.cores;
  for (Core& core : cores) {
    std::erase_if(core.hardware_threads,
                  [&](int cpu) { return std::ranges::count(bound, cpu) == 0; });
  }
  std::erase_if(cores, [](const Core& core) { return core.hardware_threads.empty(); });
  return cores.empty() ? topology.cores : cores;
}

/// For each hardware thread of the node, how many of its ranks may run there.
std::vector<double> count_claims(const std::vector<Core>& cores, const Communicator& ranks) {
  int highest = 0;
  for (const Core& core : cores) highest = std::max(highest, core.hardware_threads.back());
  std::vector<double> claims(static_cast<std::size_t>(ranks.max(highest)) + 1);
  for (const Core& core : cores) {
    for (const int cpu : core.hardware_threads) claims[cpu] = 1;
  }
  ranks.sum_on_node(claims);
  return claims;
}

/// Upper estimates for one rank. In a slab, they are those of the fullest domain.
struct Footprint {
  double atoms = 0;  ///< Its own and its ghosts.
  double atom_bytes = 0;
  double mesh_bytes = 0;
  double device_bytes = 0;
};

Footprint estimate_footprint(const Scenario& scenario, const BackendChoice& choice,
                             const BackendContext& context) {
  const Teams& teams = context.teams;
  const Domain& domain = context.domain;
  const double density = scenario.peak_density;
  const auto total = static_cast<double>(scenario.atoms);
  const double reach = narrowest_domain(context.settings, context.field.overhang());
  const Ewald* const ewald = context.field.ewald();
  const bool has_mesh = ewald != nullptr && (teams.is_mesh_rank() || teams.mesh_ranks() == 0);
  Footprint own;
  if (teams.is_mesh_rank()) {
    own.atom_bytes = 128 * total / teams.mesh_ranks();
  } else {
    own.atoms = std::min(total, density * (volume(domain.size()) + halo_volume(domain, reach)));
    own.atom_bytes = own.atoms * bytes_per_atom(choice, context.settings, density);
  }
  if (has_mesh && !choice.offloads_mesh()) {
    // The charges, their spectrum, the influence function and the buffers of the transposes.
    const double per_point = 6 * (choice.precision == Precision::mixed ? 4 : 8);
    own.mesh_bytes = per_point * static_cast<double>(cell_count(ewald->grid)) / teams.own().size();
  }
  if (choice.gpu.device != nullptr) {
    const double home = std::min(total, density * volume(domain.size()));
    own.device_bytes = teams.is_mesh_rank() ? gpu_mesh_bytes(context, total)
                                            : gpu_bytes(context, home, own.atoms - home, density,
                                                        has_mesh && choice.offloads_mesh());
  }
  return own;
}

}  // namespace

Placement place_threads(int threads, const Topology& topology, const Communicator& ranks) {
  const std::vector<Core> cores = bound_cores(topology);
  const std::vector<double> claims = count_claims(cores, ranks);
  double core_share = 1e-6;
  double thread_share = 1e-6;
  for (const Core& core : cores) {
    core_share += 1 / claims[core.hardware_threads.front()];
    for (const int cpu : core.hardware_threads) thread_share += 1 / claims[cpu];
  }
  if (threads == 0) {
    const double own =
        std::getenv("OMP_NUM_THREADS") != nullptr ? omp_get_max_threads() : core_share;
    threads = std::max(1, static_cast<int>(-ranks.max(-own)));
  }
  const bool fills_own_cores = std::ssize(cores) == threads && core_share >= threads;
  if (fills_own_cores && omp_get_proc_bind() == omp_proc_bind_false) {
#pragma omp parallel num_threads(threads)
    bind_to(cores[omp_get_thread_num()].hardware_threads);
  }
  const bool lacks_threads = threads > thread_share || threads > omp_get_thread_limit();
  std::array counts{ranks.node_rank() == 0 ? 1.0 : 0.0, lacks_threads ? 1.0 : 0.0};
  ranks.sum(counts);
  return {static_cast<int>(counts[0]), threads, counts[1] > 0};
}

std::optional<double> time_parallel_loop(int threads, const Communicator& ranks) {
  if (threads == 1) return std::nullopt;
  constexpr int loops = 8;
  constexpr std::size_t most_batches = 101;
  constexpr double most_seconds = 0.03;
  std::vector<double> batches;
  const double start = omp_get_wtime();
  for (double now = start; batches.size() < most_batches && now < start + most_seconds;) {
    for (int loop = 0; loop < loops; ++loop) {
      // The fence keeps the compiler from removing the region.
#pragma omp parallel num_threads(threads)
      std::atomic_signal_fence(std::memory_order_seq_cst);
    }
    const double before = std::exchange(now, omp_get_wtime());
    batches.push_back((now - before) / loops);
  }
  // The median leaves out the start of the threads, and interruptions.
  std::ranges::sort(batches);
  std::array mean{batches[(batches.size() - 1) / 2] / ranks.size()};
  ranks.sum(mean);
  return mean[0];
}

void require_memory(const Scenario& scenario, const BackendChoice& choice,
                    const BackendContext& context, const DeviceClaim& claim) {
  const Communicator& world = context.teams.world();
  const Footprint own = estimate_footprint(scenario, choice, context);
  const bool is_device_the_host = claim.device && claim.device->info().is_cpu;
  const double per_rank =
      own.atom_bytes + own.mesh_bytes + (is_device_the_host ? own.device_bytes : 0);
  std::array per_node{per_rank};
  world.sum_on_node(per_node);
  std::vector<double> device_bytes(world.node_size());
  device_bytes[world.node_rank()] = own.device_bytes;
  world.sum_on_node(device_bytes);

  const auto require = [&](double needed, std::string_view where, std::optional<double> room,
                           std::string_view limit, std::string_view more) {
    if (!room || needed <= *room) return;
    throw InputError(
        fmt::format("{} atoms need about {} of memory {}, but {} {}; use fewer atoms or more {}",
                    format_count(scenario.atoms), format_quantity(needed, Dimension::size), where,
                    limit, format_quantity(std::max(*room, 0.0), Dimension::size), more));
  };
  world.together([&] {
    if (claim.device) {
      double per_device = 0;
      for (const int rank : claim.sharers) per_device += device_bytes[rank];
      const DeviceInfo& info = claim.device->info();
      const std::optional<double> free = claim.device->free_memory();
      require(per_device, "on each " + info.name, free.value_or(info.memory),
              free ? "what is free there is" : "it has", "devices");
    }
    require(per_node[0], "on each node", available_memory(), "what is free here is", "nodes");
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
      require(per_rank, "for each rank", static_cast<double>(limit.rlim_cur), "ulimit -v allows",
              "nodes");
    }
    // Lists are indexed by int. At most half of the estimate is list, at four bytes an entry.
    if (!choice.uses_gpu() && own.atom_bytes / 2 / sizeof(int) > std::numeric_limits<int>::max()) {
      throw InputError(fmt::format("{} atoms on one rank are too many to index; use more ranks",
                                   format_count(std::llround(own.atoms))));
    }
  });
}

}  // namespace mdperf::md
