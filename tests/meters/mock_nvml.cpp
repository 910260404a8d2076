// Four GPUs behind NVML's C interface. Each read of an energy counter adds 1 J on the first and
// 10 J on the third. The second is hidden from the job, and the fourth, an older model, has no
// counter and draws 250 W.
#include <array>
#include <cstdio>

namespace {

struct Gpu {
  const char* uuid;
  const char* name;
  unsigned long long step;
  unsigned long long millijoules = 123456789;
};

std::array<Gpu, 4> gpus{{{"GPU-aaaa-1", "New", 1000},
                         {"GPU-bbbb-2", "New", 100000},
                         {"GPU-cccc-3", "New", 10000},
                         {"GPU-dddd-4", "Old", 0}}};

constexpr int not_supported = 3;
constexpr int no_permission = 4;

int copy(const char* text, char* out, unsigned size) {
  std::snprintf(out, size, "%s", text);
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int nvmlInit_v2() { return 0; }
int nvmlShutdown() { return 0; }
int nvmlDeviceGetUUID(Gpu* gpu, char* out, unsigned size) { return copy(gpu->uuid, out, size); }
int nvmlDeviceGetName(Gpu* gpu, char* out, unsigned size) { return copy(gpu->name, out, size); }

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = gpus.size();
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, Gpu** gpu) {
  *gpu = &gpus.at(index);
  return index == 1 ? no_permission : 0;
}

// The domain, the bus and the device follow 16 letters.
int nvmlDeviceGetPciInfo_v3(Gpu* gpu, unsigned* place) {
  place[5] = 0x3a + static_cast<unsigned>(gpu - gpus.data());
  return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(Gpu* gpu, unsigned long long* millijoules) {
  *millijoules = gpu->millijoules += gpu->step;
  return gpu->step == 0 ? not_supported : 0;
}

int nvmlDeviceGetPowerUsage(Gpu* /*gpu*/, unsigned* milliwatts) {
  *milliwatts = 250000;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
