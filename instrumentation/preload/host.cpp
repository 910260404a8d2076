#include "instrumentation/preload/host.hpp"

#include <dirent.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>
#include <memory>
#include <set>
#include <string>

namespace mdperf::preload {
namespace {

std::optional<double> if_positive(double value) {
  return value > 0 ? std::optional(value) : std::nullopt;
}

std::optional<double> system_value(int name) {
  return if_positive(static_cast<double>(::sysconf(name)));
}

void describe_cpus(Host& host) {
  std::set<std::string> cores;
  std::string socket;
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos) continue;
    const std::string value = line.substr(colon + 2);
    if (line.starts_with("model name")) host.cpu = value;
    if (line.starts_with("physical id")) socket = value + ":";
    if (line.starts_with("core id")) cores.insert(socket + value);
  }
  if (!cores.empty()) host.cores = static_cast<int>(cores.size());
}

/// In clock ticks, after the thread's name, which may hold spaces.
double running_seconds(const std::string& thread) {
  std::string line;
  std::getline(std::ifstream("/proc/self/task/" + thread + "/stat"), line);
  std::size_t field = line.rfind(')');
  for (int skipped = 0; skipped < 12 && field != std::string::npos; ++skipped) {
    field = line.find(' ', field + 1);
  }
  if (field == std::string::npos) return 0;
  char* rest = nullptr;
  const long user = std::strtol(&line[field], &rest, 10);
  return static_cast<double>(user + std::strtol(rest, nullptr, 10)) /
         system_value(_SC_CLK_TCK).value_or(100);
}

}  // namespace

Host read_host() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  Host host{.name = name.data(),
            .hardware_threads = system_value(_SC_NPROCESSORS_ONLN),
            .l1 = system_value(_SC_LEVEL1_DCACHE_SIZE),
            .l2 = system_value(_SC_LEVEL2_CACHE_SIZE),
            .l3 = system_value(_SC_LEVEL3_CACHE_SIZE)};
  describe_cpus(host);
  return host;
}

ThreadTimes read_thread_times() {
  ThreadTimes times{.all_running = static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
  const auto close_folder = [](DIR* folder) { ::closedir(folder); };
  if (const std::unique_ptr<DIR, decltype(close_folder)> tasks{::opendir("/proc/self/task")}) {
    while (const dirent* task = ::readdir(tasks.get())) {
      const long thread = std::strtol(task->d_name, nullptr, 10);
      if (thread > 0) times.running[thread] = running_seconds(task->d_name);
    }
  }
  std::int64_t running = 0;
  std::int64_t queueing = 0;
  if (std::ifstream("/proc/self/schedstat") >> running >> queueing) {
    times.queueing = to_seconds(queueing);
  }
  return times;
}

void describe_threads(const ThreadTimes& before, RankRecord& record) {
  ThreadTimes after = read_thread_times();
  if (before.queueing && after.queueing) {
    record.run_queue_seconds = *after.queueing - *before.queueing;
  }
  double busiest = 0;
  double total = 0;
  for (auto& [thread, seconds] : after.running) {
    if (before.running.contains(thread)) seconds -= before.running.at(thread);
    busiest = std::max(busiest, seconds);
    total += seconds;
  }
  // Too short a run for clock ticks, or workers that have already ended.
  if (busiest < 0.1 || total < 0.8 * (after.all_running - before.all_running)) return;
  // The helper threads of MPI and CUDA mostly sleep, and are no workers.
  record.threads = static_cast<int>(std::ranges::count_if(
      after.running, [&](const auto& thread) { return thread.second > busiest / 5; }));
}

}  // namespace mdperf::preload
