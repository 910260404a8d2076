#include "miniapp/app/devices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "core/error.hpp"
#include "core/text.hpp"
#include "instrumentation/roctx.hpp"
#include "miniapp/host.hpp"

namespace mdperf::md {
namespace {

std::vector<DeviceInfo> usable_devices(const Options& options) {
  std::vector<DeviceInfo> all = list_devices(options.backend.name);
  if (options.gpu_ids.empty()) {
    // A device that is the host's cores serves only where there is no GPU.
    const bool has_gpu = !all.front().is_cpu;
    std::erase_if(all, [&](const DeviceInfo& device) { return has_gpu && device.is_cpu; });
    return all;
  }
  std::vector<DeviceInfo> named;
  for (const int id : options.gpu_ids) {
    const auto found = std::ranges::find(all, id, &DeviceInfo::index);
    if (found == all.end()) {
      std::vector<std::string> present;
      present.reserve(all.size());
      for (const DeviceInfo& device : all) {
        present.push_back(fmt::format("{} ({})", device.index, device.name));
      }
      throw InputError(fmt::format("--gpu-ids: there is no {} device {}; use {}",
                                   options.backend.name, id, listed(present, "or")));
    }
    named.push_back(*found);
  }
  return named;
}

/// Above 0, and the same for every rank of a node that sees the device, under whichever index.
double device_key(const DeviceInfo& device) {
  const std::string name = device.pci_bus_id.value_or(std::to_string(device.index));
  return static_cast<double>(std::hash<std::string>{}(name) >> 16U) + 1;
}

/// Whether most of the calling thread's CPUs are among those that the kernel calls local to it.
bool is_near_device(const DeviceInfo& device) {
  if (!device.pci_bus_id) return false;
  std::ifstream file("/sys/bus/pci/devices/" + lower_case(*device.pci_bus_id) + "/local_cpulist");
  const std::vector<int> own = bound_hardware_threads();
  std::ptrdiff_t local = 0;
  for (std::string range; std::getline(file, range, ',');) {
    const std::vector<std::string_view> ends = split(trim(range), '-');
    if (ends.empty()) continue;
    const double first = parse_number(ends.front()).value_or(-1);
    const double last = parse_number(ends.back()).value_or(-1);
    local += std::ranges::count_if(own, [&](int cpu) { return cpu >= first && cpu <= last; });
  }
  return 2 * local > std::ssize(own);
}

/// Collective. The row of each rank of the node, padded with zeros to `width`.
std::vector<std::vector<double>> gather_on_node(const std::vector<double>& row, int width,
                                                const Communicator& world) {
  std::vector<double> table(static_cast<std::size_t>(world.node_size()) * width);
  std::ranges::copy(row, table.begin() + std::ptrdiff_t{world.node_rank()} * width);
  world.sum_on_node(table);
  std::vector<std::vector<double>> rows;
  for (auto start = table.begin(); start != table.end(); start += width) {
    rows.emplace_back(start, start + width);
  }
  return rows;
}

/// Collective. A rank that needs no device passes none, and gets null.
const DeviceInfo* pick_device(const std::vector<DeviceInfo>& devices, const Communicator& world) {
  std::vector<double> own_keys;
  std::vector<double> own_nearness;
  for (const DeviceInfo& device : devices) {
    own_keys.push_back(device_key(device));
    own_nearness.push_back(is_near_device(device) ? 1 : 0);
  }
  const auto width = static_cast<int>(world.max(static_cast<double>(devices.size())));
  const auto keys = gather_on_node(own_keys, width, world);
  const auto nearness = gather_on_node(own_nearness, width, world);
  if (devices.empty()) return nullptr;

  // A scheduler may show each rank other devices; those that see the same ones share them out.
  std::vector<std::vector<bool>> is_near;
  std::size_t own_row = 0;
  for (int rank = 0; rank < world.node_size(); ++rank) {
    if (keys[rank] != keys[world.node_rank()]) continue;
    if (rank == world.node_rank()) own_row = is_near.size();
    is_near.emplace_back(nearness[rank].begin(), nearness[rank].begin() + std::ssize(devices));
  }
  return &devices[deal_devices(is_near)[own_row]];
}

/// Collective. Whether the ranks of some node are shown different devices, as under Slurm's
/// --gpus-per-task. The driver cannot then map one rank's memory into another.
bool are_devices_isolated(std::string_view api, const Communicator& world) {
  std::vector<DeviceInfo> devices;
  world.together([&] {
    try {
      devices = list_devices(api);
    } catch (const NoDevice&) {
      devices.clear();  // A PME rank on the cores needs none.
    }
  });
  std::vector<double> own(devices.size());
  std::ranges::transform(devices, own.begin(), device_key);
  std::ranges::sort(own);
  const auto all =
      gather_on_node(own, static_cast<int>(world.max(static_cast<double>(own.size()))), world);
  const auto differs = [&](const std::vector<double>& row) {
    return row.front() > 0 && row != all[world.node_rank()];
  };
  return world.max(!own.empty() && std::ranges::any_of(all, differs) ? 1 : 0) > 0;
}

}  // namespace

std::vector<int> deal_devices(const std::vector<std::vector<bool>>& is_near) {
  constexpr int undealt = -1;
  const auto ranks = static_cast<int>(is_near.size());
  const auto devices = static_cast<int>(is_near.front().size());
  const int even_load = ranks / devices;
  int left_over = ranks % devices;
  std::vector<int> dealt(ranks, undealt);
  std::vector<int> load(devices);
  const auto deal = [&](bool only_near, int most) {
    for (int rank = 0; rank < ranks; ++rank) {
      for (int device = 0; device < devices && dealt[rank] == undealt; ++device) {
        const bool has_room = load[device] < (left_over > 0 ? most : even_load);
        if (!has_room || (only_near && !is_near[rank][device])) continue;
        dealt[rank] = device;
        if (++load[device] > even_load) --left_over;
      }
    }
  };
  for (const bool only_near : {true, false}) {
    deal(only_near, even_load);
    deal(only_near, even_load + 1);
  }
  return dealt;
}

DeviceClaim claim_device(const Options& options, const Teams& teams) {
  DeviceClaim claim;
  if (!options.backend.uses_gpu()) return claim;
  const Communicator& world = teams.world();
  std::vector<DeviceInfo> devices;
  world.together([&] {
    if (!teams.is_mesh_rank() || options.backend.offloads_mesh()) devices = usable_devices(options);
  });
  const DeviceInfo* const own = pick_device(devices, world);
  const auto keys = gather_on_node({own != nullptr ? device_key(*own) : 0}, 1, world);
  for (int rank = 0; own != nullptr && rank < world.node_size(); ++rank) {
    if (keys[rank] == keys[world.node_rank()]) claim.sharers.push_back(rank);
  }
  std::array in_use{own != nullptr && claim.sharers.front() == world.node_rank() ? 1.0 : 0.0};
  world.sum(in_use);
  claim.devices_in_use = static_cast<int>(in_use[0]);
  world.together([&] {
    if (own != nullptr)
      claim.device = open_accelerator(options.backend.name, own->index, options.warp_width);
  });
  if (backend_has(options.backend.name, &BackendKind::has_roctx)) emit_roctx_ranges();
  return claim;
}

GpuComm gpu_comm_for(std::optional<GpuComm> asked, gpu::CudaAwareness mpi, bool are_isolated) {
  if (asked == GpuComm::direct && mpi == gpu::CudaAwareness::none) {
    throw InputError(
        "--gpu-comm direct needs a CUDA-aware MPI, or for HIP a ROCm-aware one, and this one does "
        "not say that it is; use "
        "--gpu-comm staged");
  }
  return asked.value_or(mpi == gpu::CudaAwareness::known && !are_isolated ? GpuComm::direct
                                                                          : GpuComm::staged);
}

GpuComm choose_gpu_comm(const Options& options, const Communicator& world) {
  const BackendKind* const kind = find_backend(options.backend.name);
  if (kind == nullptr || !kind->can_send_direct() || options.gpu_comm == GpuComm::staged)
    return GpuComm::staged;
  const auto own =
      kind->direct_messages == MpiSupport::rocm ? gpu::rocm_awareness() : gpu::cuda_awareness();
  const double least = -world.max(-static_cast<double>(own));
  return gpu_comm_for(options.gpu_comm, static_cast<gpu::CudaAwareness>(static_cast<int>(least)),
                      are_devices_isolated(kind->name, world));
}

}  // namespace mdperf::md
