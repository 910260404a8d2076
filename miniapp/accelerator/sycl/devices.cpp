#include "core/error.hpp"
#include "miniapp/accelerator/module.hpp"
#include "miniapp/accelerator/pci_vendor.hpp"
#include "miniapp/accelerator/sycl/context.hpp"

namespace mdperf::md {
namespace oneapi {
namespace {

namespace about = sycl::info::device;

bool has_sub_groups_of(const sycl::device& device, std::size_t size) {
  return std::ranges::count(device.get_info<about::sub_group_sizes>(), size) > 0;
}

bool can_run_the_kernels(const sycl::device& device) {
  return device.has(sycl::aspect::usm_device_allocations) &&
         device.has(sycl::aspect::usm_host_allocations) &&
         (has_sub_groups_of(device, 32) || has_sub_groups_of(device, 64));
}

std::vector<sycl::device> usable_devices() {
  std::vector<sycl::device> usable;
  for (const auto type : {sycl::info::device_type::gpu, sycl::info::device_type::cpu}) {
    std::optional<sycl::backend> driver;
    for (const sycl::device& device : sycl::device::get_devices(type)) {
      if (!can_run_the_kernels(device)) continue;
      // Level Zero and OpenCL each show the same GPUs.
      if (!driver) driver = device.get_backend();
      if (device.get_backend() == driver) usable.push_back(device);
    }
  }
  return usable;
}

DeviceInfo describe(const sycl::device& device, int index) {
  namespace intel = sycl::ext::intel::info::device;
  DeviceInfo info{
      .api = "sycl",
      .name = device.get_info<about::name>(),
      .index = index,
      .is_cpu = device.is_cpu(),
      .units = static_cast<int>(device.get_info<about::max_compute_units>()),
      .clock = 1e6 * device.get_info<about::max_clock_frequency>(),
      .memory = static_cast<double>(device.get_info<about::global_mem_size>()),
      .has_doubles = device.has(sycl::aspect::fp64),
      .warp_width = has_sub_groups_of(device, 32) ? 32 : 64,
      .takes_either_width = has_sub_groups_of(device, 32) && has_sub_groups_of(device, 64)};
  if (device.has(sycl::aspect::ext_intel_pci_address))
    info.pci_bus_id = device.get_info<intel::pci_address>();
  if (device.is_gpu()) info.vendor = vendor_with_pci_id(device.get_info<about::vendor_id>());
  return info;
}

std::vector<DeviceInfo> list() {
  std::vector<DeviceInfo> devices;
  try {
    for (const sycl::device& device : usable_devices())
      devices.push_back(describe(device, static_cast<int>(devices.size())));
  } catch (const sycl::exception& error) {
    throw InputError(fmt::format("this host's SYCL runtime does not work: {}", error.what()));
  }
  if (devices.empty()) {
    throw NoDevice(
        "this host has no SYCL device with sub-groups of 32 or 64; install the GPU's driver, or "
        "Intel's OpenCL runtime for the CPU");
  }
  return devices;
}

std::unique_ptr<Accelerator> open_listed(const DeviceInfo& device, const std::string& kernels) {
  return open_device(device, usable_devices().at(device.index), kernels);
}

}  // namespace
}  // namespace oneapi

const Module* mdperf_accelerator_module() {
  static constexpr Module module{oneapi::list, oneapi::open_listed};
  return &module;
}

}  // namespace mdperf::md
