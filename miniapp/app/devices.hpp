/// Gives each rank a GPU.
#pragma once

#include <memory>
#include <vector>

#include "miniapp/accelerator/accelerator.hpp"
#include "miniapp/app/options.hpp"

namespace mdperf::md {

/// A device for each of a node's ranks, where `is_near[rank][device]` says that the two hang on the
/// same socket or NUMA domain. No device gets two ranks more than another, and within that, ranks
/// get near devices.
std::vector<int> deal_devices(const std::vector<std::vector<bool>>& is_near);

struct DeviceClaim {
  std::unique_ptr<Accelerator> device;  ///< Null on a rank that needs none.
  std::vector<int> sharers;             ///< The node's ranks that use it, this one included.
  int devices_in_use = 0;               ///< On all nodes.
};

/// Collective over the world. Throws on all ranks if one lacks the back end or a device.
DeviceClaim claim_device(const Options& options, const Teams& teams);

/// Collective. Direct if the MPI can reach the back end's memory, unless the user chose.
GpuComm choose_gpu_comm(const Options& options, const Communicator& world);

}  // namespace mdperf::md
