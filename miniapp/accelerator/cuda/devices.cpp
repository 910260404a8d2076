#include <fmt/format.h>

#include <cstdlib>

#include "core/error.hpp"
#include "miniapp/accelerator/cuda/context.hpp"
#include "miniapp/accelerator/module.hpp"

namespace mdperf::md {
namespace cuda {
namespace {

DeviceInfo describe(int index) {
  const CUdevice device = device_at(index);
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    check(cuDeviceGetAttribute(&value, which, device), "cuDeviceGetAttribute");
    return value;
  };
  std::array<char, 256> name{};
  check(cuDeviceGetName(name.data(), name.size(), device), "cuDeviceGetName");
  std::size_t memory = 0;
  check(cuDeviceTotalMem(&memory, device), "cuDeviceTotalMem");
  return {.api = "cuda",
          .name = name.data(),
          .index = index,
          .pci_bus_id =
              fmt::format("{:04x}:{:02x}:{:02x}.0", attribute(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID),
                          attribute(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID),
                          attribute(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)),
          .units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
          .clock = 1e3 * attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
          .memory = static_cast<double>(memory),
          .l2 = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
          .vendor = GpuVendor::nvidia};
}

int count_devices() {
  const CUresult status = cuInit(0);
  if (status == CUDA_ERROR_NO_DEVICE) return 0;
  if (status == CUDA_ERROR_STUB_LIBRARY) {
    throw NoDevice("this host has no NVIDIA driver (its libcuda.so.1 is the toolkit's stub)");
  }
  int count = 0;
  int version = 0;
  try {
    check(status, "cuInit");
    check(cuDeviceGetCount(&count), "cuDeviceGetCount");
    check(cuDriverGetVersion(&version), "cuDriverGetVersion");
  } catch (const DeviceError& error) {
    throw InputError(fmt::format("this host's NVIDIA driver does not work: {}", error.what()));
  }
  if (version / 1000 < CUDA_VERSION / 1000) {
    throw InputError(
        fmt::format("this host's NVIDIA driver is for CUDA {0}, and this build for {1}; update the "
                    "driver, or build with CUDA {0}",
                    version / 1000, CUDA_VERSION / 1000));
  }
  return count;
}

std::vector<DeviceInfo> list() {
  std::vector<DeviceInfo> devices(count_devices());
  if (devices.empty()) {
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    throw NoDevice(
        visible == nullptr
            ? "this host has no CUDA device"
            : fmt::format("no CUDA device is visible: CUDA_VISIBLE_DEVICES is \"{}\"", visible));
  }
  for (int index = 0; index < std::ssize(devices); ++index) devices[index] = describe(index);
  return devices;
}

}  // namespace

void check_code(CUresult status, std::string_view call, const DeviceInfo& device) {
  const bool is_too_old = status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  if (!is_too_old && status != CUDA_ERROR_NO_BINARY_FOR_GPU && status != CUDA_ERROR_INVALID_PTX &&
      status != CUDA_ERROR_JIT_COMPILER_NOT_FOUND &&
      status != CUDA_ERROR_JIT_COMPILATION_DISABLED) {
    return check(status, call);
  }
  const auto digit = [&](CUdevice_attribute which) {
    int value = 0;
    check(cuDeviceGetAttribute(&value, which, device_at(device.index)), "cuDeviceGetAttribute");
    return value;
  };
  throw DeviceError(
      fmt::format("this build has no code for the {}{}; {}build with "
                  "-DMDPERF_CUDA_ARCHITECTURES={}{} and a CUDA toolkit that knows it",
                  device.name, is_too_old ? ", and the driver is too old to compile its PTX" : "",
                  is_too_old ? "update the driver, or " : "",
                  digit(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                  digit(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)));
}

}  // namespace cuda

const Module* mdperf_accelerator_module() {
  static constexpr Module module{cuda::list, cuda::open_device};
  return &module;
}

}  // namespace mdperf::md
