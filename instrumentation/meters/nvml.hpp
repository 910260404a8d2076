/// The energy of NVIDIA GPUs, from the driver's management library, loaded at run time.
#pragma once

#include <optional>
#include <string>

#include "instrumentation/meters/energy_meter.hpp"

namespace mdperf::meters {

/// What CUDA's environment says of the GPUs that the job may use.
struct VisibleGpus {
  std::optional<std::string> devices;     ///< CUDA_VISIBLE_DEVICES: indices or the starts of UUIDs.
  bool in_bus_order = false;              ///< CUDA_DEVICE_ORDER is PCI_BUS_ID.
  std::optional<std::string> pci_bus_id;  ///< Of the one GPU that is meant, if that is known.
};

inline constexpr const char* nvml_library = "libnvidia-ml.so.1";

/// A host without `library` has no such GPUs, which is no denial.
EnergySource open_nvml(const std::string& library, const VisibleGpus& visible);

}  // namespace mdperf::meters
