#include <fmt/format.h>

#include <cstdlib>

#include "core/error.hpp"
#include "miniapp/accelerator/cuda/context.hpp"
#include "miniapp/accelerator/module.hpp"

namespace mdperf::md {
namespace cuda {
namespace {

hipDeviceProp_t properties_of(int index) {
  hipDeviceProp_t properties{};
  check(hipGetDeviceProperties(&properties, index), "hipGetDeviceProperties");
  return properties;
}

/// Such as gfx90a, without the features that follow it.
std::string architecture_of(const hipDeviceProp_t& properties) {
  const std::string target = properties.gcnArchName;
  return target.substr(0, target.find(':'));
}

DeviceInfo describe(int index) {
  const hipDeviceProp_t properties = properties_of(index);
  return {
      .api = "hip",
      // Some releases give Instinct GPUs no name.
      .name = properties.name[0] != '\0' ? properties.name : "AMD " + architecture_of(properties),
      .index = index,
      .pci_bus_id = fmt::format("{:04x}:{:02x}:{:02x}.0", properties.pciDomainID,
                                properties.pciBusID, properties.pciDeviceID),
      .units = properties.multiProcessorCount,
      .clock = 1e3 * properties.clockRate,
      .memory = static_cast<double>(properties.totalGlobalMem),
      .l2 =
          properties.l2CacheSize > 0 ? std::optional<double>(properties.l2CacheSize) : std::nullopt,
      .vendor = GpuVendor::amd,
      .warp_width = properties.warpSize};
}

[[noreturn]] void fail_for_no_gpu() {
  for (const char* variable : {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES"}) {
    if (const char* visible = std::getenv(variable)) {
      throw NoDevice(fmt::format("no AMD GPU is visible: {} is \"{}\"", variable, visible));
    }
  }
  throw NoDevice("this host has no AMD GPU, or this user may not open /dev/kfd");
}

std::vector<DeviceInfo> list() {
  int count = 0;
  const hipError_t status = hipGetDeviceCount(&count);
  if (status == hipErrorNoDevice || (status == hipSuccess && count == 0)) fail_for_no_gpu();
  if (status != hipSuccess) {
    throw InputError(fmt::format("this host's ROCm does not work: hipGetDeviceCount failed ({})",
                                 hipGetErrorName(status)));
  }
  std::vector<DeviceInfo> devices(count);
  for (int index = 0; index < count; ++index) devices[index] = describe(index);
  return devices;
}

}  // namespace

void check_code(CUresult status, std::string_view call, const DeviceInfo& device) {
  if (status != hipErrorNoBinaryForGpu) return check(status, call);
  throw DeviceError(
      fmt::format("this build has no code for the {}; build with -DMDPERF_HIP_ARCHITECTURES={}",
                  device.name, architecture_of(properties_of(device.index))));
}

}  // namespace cuda

const Module* mdperf_accelerator_module() {
  static constexpr Module module{cuda::list, cuda::open_device};
  return &module;
}

}  // namespace mdperf::md
