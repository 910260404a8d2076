#include <CL/cl_ext.h>
#include <fmt/format.h>

#include "core/error.hpp"
#include "miniapp/accelerator/module.hpp"
#include "miniapp/accelerator/opencl/context.hpp"
#include "miniapp/accelerator/pci_vendor.hpp"

namespace mdperf::md {
namespace opencl {
namespace {

/// `none` is the status with which the function says that there are none.
template <class Id>
std::vector<Id> query_ids(std::string_view call, cl_int none, auto function, auto... arguments) {
  cl_uint count = 0;
  const cl_int status = function(arguments..., 0, nullptr, &count);
  if (status == none || (status == CL_SUCCESS && count == 0)) return {};
  check(status, call);
  std::vector<Id> ids(count);
  check(function(arguments..., count, ids.data(), nullptr), call);
  return ids;
}

std::vector<cl_device_id> device_ids() {
  const auto platforms =
      query_ids<cl_platform_id>("clGetPlatformIDs", CL_PLATFORM_NOT_FOUND_KHR, clGetPlatformIDs);
  if (platforms.empty()) {
    throw NoDevice("this host has no OpenCL driver; install the GPU vendor's, or PoCL for the CPU");
  }
  std::vector<cl_device_id> all;
  for (const cl_device_type type : {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU}) {
    for (cl_platform_id platform : platforms) {
      const auto ids = query_ids<cl_device_id>("clGetDeviceIDs", CL_DEVICE_NOT_FOUND,
                                               clGetDeviceIDs, platform, type);
      all.insert(all.end(), ids.begin(), ids.end());
    }
  }
  if (all.empty()) throw NoDevice("this host's OpenCL drivers have no device");
  return all;
}

bool has_extension(cl_device_id device, std::string_view name) {
  return query_text("clGetDeviceInfo", clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS).find(name) !=
         std::string::npos;
}

/// OpenCL 1.2 has no query for it, but the only devices that are 64 wide have an extension.
int warp_width_of(cl_device_id device) {
  constexpr cl_device_info wavefront_width = 0x4043;  // CL_DEVICE_WAVEFRONT_WIDTH_AMD
  cl_uint width = 0;
  const bool is_known =
      has_extension(device, "cl_amd_device_attribute_query") &&
      clGetDeviceInfo(device, wavefront_width, sizeof width, &width, nullptr) == CL_SUCCESS;
  return is_known && width == 64 ? 64 : 32;
}

std::optional<std::string> pci_bus_id([[maybe_unused]] cl_device_id device) {
#ifdef CL_DEVICE_PCI_BUS_INFO_KHR
  if (has_extension(device, "cl_khr_pci_bus_info")) {
    const auto pci = device_info<cl_device_pci_bus_info_khr>(device, CL_DEVICE_PCI_BUS_INFO_KHR);
    return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", pci.pci_domain, pci.pci_bus, pci.pci_device,
                       pci.pci_function);
  }
#endif
  return std::nullopt;
}

/// A CPU has a vendor too, but is no GPU.
std::optional<GpuVendor> vendor_of(cl_device_id device) {
  if ((device_info<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) == 0)
    return std::nullopt;
  return vendor_with_pci_id(device_info<cl_uint>(device, CL_DEVICE_VENDOR_ID));
}

/// The size of L2 is left out: what drivers give as the global cache is often that of L1.
std::vector<DeviceInfo> list() {
  std::vector<DeviceInfo> devices;
  for (cl_device_id id : device_ids()) {
    devices.push_back(
        {.api = "opencl",
         .name = query_text("clGetDeviceInfo", clGetDeviceInfo, id, CL_DEVICE_NAME),
         .index = static_cast<int>(devices.size()),
         .pci_bus_id = pci_bus_id(id),
         .is_cpu = (device_info<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0,
         .units = static_cast<int>(device_info<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS)),
         .clock = 1e6 * device_info<cl_uint>(id, CL_DEVICE_MAX_CLOCK_FREQUENCY),
         .memory = static_cast<double>(device_info<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE)),
         .vendor = vendor_of(id),
         .has_doubles = has_extension(id, "cl_khr_fp64"),
         .warp_width = warp_width_of(id),
         .takes_either_width = true});
  }
  return devices;
}

std::unique_ptr<Accelerator> open_listed(const DeviceInfo& device, const std::string& kernels) {
  return open_device(device, device_ids().at(device.index), kernels);
}

}  // namespace
}  // namespace opencl

const Module* mdperf_accelerator_module() {
  static constexpr Module module{opencl::list, opencl::open_listed};
  return &module;
}

}  // namespace mdperf::md
