#include "instrumentation/meters/perf_events.hpp"

#include <fmt/format.h>
#include <linux/perf_event.h>
#include <linux/version.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "instrumentation/meters/kernel_files.hpp"

namespace mdperf::meters {
namespace {

int open_event(Event event, pid_t thread) {
  perf_event_attr request{};
  request.size = sizeof request;
  request.type = event.type;
  request.config = event.config;
  request.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  request.inherit = request.exclude_kernel = request.exclude_hv = 1;
  const auto open_as = [&](perf_event_attr attributes) {
    return static_cast<int>(
        syscall(SYS_perf_event_open, &attributes, thread, -1, -1, PERF_FLAG_FD_CLOEXEC));
  };
  // Older kernels cannot leave child processes out.
#if LINUX_VERSION_CODE >= KERNEL_VERSION(5, 13, 0)
  perf_event_attr threads_only = request;
  threads_only.inherit_thread = 1;
  if (const int number = open_as(threads_only); number >= 0 || errno != EINVAL) return number;
#endif
  return open_as(request);
}

}  // namespace

std::optional<double> scaled_total(std::span<const ThreadCount> threads) {
  double total = 0;
  double enabled = 0;
  double running = 0;
  double sampled = 0;
  for (const ThreadCount& thread : threads) {
    const auto time = static_cast<double>(thread.enabled);
    enabled += time;
    if (thread.running == 0) continue;
    total += static_cast<double>(thread.count) * time / static_cast<double>(thread.running);
    running += static_cast<double>(thread.running);
    sampled += time;
  }
  constexpr double least_share = 0.1;
  if (running <= least_share * enabled) return std::nullopt;
  return total * enabled / sampled;
}

std::string counter_denial(int error, std::optional<double> paranoid) {
  switch (error) {
    case EACCES:
    case EPERM:
      if (paranoid > 2) {
        return fmt::format("kernel.perf_event_paranoid is {}, and they need 2 or less", *paranoid);
      }
      return "a container or a security policy forbids perf_event_open";
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP: return "the kernel sees no PMU, as in most virtual machines";
    case ENOSYS: return "the kernel has no perf_event_open";
    case EMFILE: return "this many threads need a higher ulimit -n";
    default: return "perf_event_open: " + std::generic_category().message(error);
  }
}

bool EventCounter::Descriptor::is_ours() const {
  std::uint64_t current = 0;
  return ioctl(number, PERF_EVENT_IOC_ID, &current) == 0 && current == id;
}

EventCounter::EventCounter(Event event) {
  // The other half of the descriptors is left to the program.
  const long highest_number = sysconf(_SC_OPEN_MAX) / 2;
  for (const std::string& thread : names_in("/proc/self/task")) {
    const int number = open_event(event, std::stoi(thread));
    if (number < 0 && errno == ESRCH) continue;
    if (number < 0) {
      error_ = errno;
    } else {
      ioctl(number, PERF_EVENT_IOC_ID, &threads_.emplace_back(Descriptor{number}).id);
      if (number > highest_number) error_ = EMFILE;
    }
    if (error_ != 0) {
      close_all();
      return;
    }
  }
  if (threads_.empty()) error_ = ESRCH;
}

EventCounter::~EventCounter() { close_all(); }

void EventCounter::close_all() {
  for (const Descriptor& thread : threads_) {
    if (thread.is_ours()) close(thread.number);
  }
  threads_.clear();
}

std::optional<double> EventCounter::total() const {
  std::vector<ThreadCount> counts;
  for (const Descriptor& thread : threads_) {
    ThreadCount& count = counts.emplace_back();
    if (!thread.is_ours() || read(thread.number, &count, sizeof count) != sizeof count) {
      return std::nullopt;
    }
  }
  return scaled_total(counts);
}

}  // namespace mdperf::meters
