// Programs that link no MPI. The first argument picks one.
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <string>

#ifdef MDPERF_HAS_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

namespace {

/// Writes 1,111 bytes in four calls, and reads 1,050 in two.
int files() {
  std::array<char, 1000> block{};
  const int file = open("data", O_CREAT | O_RDWR, 0666);
  ssize_t moved = write(file, block.data(), 1000) + pread(file, block.data(), 1000, 0);
  close(file);
  const int device = open("/dev/null", O_WRONLY);
  moved += write(device, block.data(), 1000);
  FILE* const text = std::fopen("text", "w+");
  std::fwrite(block.data(), 4, 25, text);
  std::fprintf(text, "%10d", device);
  std::fputc('x', text);
  std::fseek(text, 0, SEEK_SET);
  moved += static_cast<ssize_t>(std::fread(block.data(), 1, 50, text));
  std::fclose(text);
  return moved == 3050 ? 0 : 9;
}

/// Prints a line for each SIGUSR1, until half a second has passed without one.
int signals() {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  sigprocmask(SIG_BLOCK, &set, nullptr);
  close(creat("ready", 0666));
  for (timespec wait{30, 0}; sigtimedwait(&set, nullptr, &wait) > 0; wait = {0, 500'000'000}) {
    std::puts("signal");
  }
  return 0;
}

/// Opens a module privately, as Python does.
int load(const char* module, const char* name) {
  void* const run = dlsym(dlopen(module, RTLD_NOW | RTLD_LOCAL), "run_traffic");
  return reinterpret_cast<int (*)(const char*)>(run)(name);
}

#ifdef MDPERF_HAS_NVTX
int ranges() {
  nvtxDomainHandle_t domain = nvtxDomainCreateW(L"solver");
  nvtxEventAttributes_t event{.version = NVTX_VERSION, .size = sizeof event};
  event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
  event.message.registered = nvtxDomainRegisterStringA(domain, "inner");
  for (int step = 0; step < 3; ++step) {
    nvtxRangePushA("nonbonded");
    nvtxDomainRangePushEx(domain, &event);
    usleep(20'000);
    nvtxDomainRangePop(domain);
    nvtxRangePop();
  }
  const nvtxRangeId_t first = nvtxRangeStartW(L"Å→\"");
  nvtxRangePushA("never closed");
  nvtxRangeEnd(first);
  return 0;
}

int many_ranges() {
  for (int step = 0; step < 260'000; ++step) {
    nvtxRangePushA(step < 5000 ? std::to_string(step).c_str() : "0");
    nvtxRangePop();
  }
  return 0;
}
#endif

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::string name = argv[1];
  if (name == "files") return files();
  if (name == "signals") return signals();
  if (name == "load") return load(argv[2], argv[3]);
#ifdef MDPERF_HAS_NVTX
  if (name == "ranges") return ranges();
  if (name == "many_ranges") return many_ranges();
#endif
  return 2;
}
