#include "importers/nsight/ncu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "importers/fields.hpp"
#include "importers/gromacs/log.hpp"
#include "importers/lammps/log.hpp"
#include "importers/nsight/kernels.hpp"
#include "importers/nsight/ncu_pages.hpp"

namespace mdperf::importers::nsight {
namespace {

constexpr std::string_view ncu_command =
    "ncu --set roofline --csv --page raw --log-file kernels.csv PROGRAM";
constexpr std::string_view no_permission = "ERR_NVGPUCTRPERM";

constexpr std::array figures{&KernelCounters::seconds,    &KernelCounters::fp16_flops,
                             &KernelCounters::fp32_flops, &KernelCounters::fp64_flops,
                             &KernelCounters::l1_bytes,   &KernelCounters::l2_bytes,
                             &KernelCounters::dram_bytes};
constexpr std::array roofs{&DevicePeaks::fp16,         &DevicePeaks::fp32,
                           &DevicePeaks::fp64,         &DevicePeaks::l1_bandwidth,
                           &DevicePeaks::l2_bandwidth, &DevicePeaks::dram_bandwidth};

bool is_plain_section(std::string_view line) {
  return line.starts_with("Section: GPU Speed Of Light") ||
         line.starts_with("Section: Command line profiler metrics");
}

/// What the lines around the CSV say.
struct Messages {
  bool denied = false;
  bool plain_text = false;
  bool engine_log = false;
  std::string error;

  void read(std::string_view line) {
    denied = denied || contains(line, no_permission);
    plain_text = plain_text || is_plain_section(line);
    engine_log = engine_log || gromacs::is_signature(line) || lammps::is_signature(line);
    if (error.empty() && line.starts_with("==ERROR==")) {
      error = printable(after(line, "==ERROR==").substr(0, 200));
    }
  }

  [[nodiscard]] std::string why_no_rows() const {
    if (denied) {
      return "ncu was not allowed to read the GPU's counters (ERR_NVGPUCTRPERM). That is a setting "
             "of the host, which its administrator changes with the driver option "
             "NVreg_RestrictProfilingToAdminUsers=0. Until then, give mdperf a profile or a log of "
             "the run: its roofline comes from counted work";
    }
    if (plain_text) {
      return "is Nsight Compute's plain text; add --csv --page raw to the ncu command, or for a "
             "saved report run: ncu --import REPORT.ncu-rep --csv --page raw";
    }
    return fmt::format(
        "no kernel was profiled in this Nsight Compute output{}. {}If it was saved with -o, "
        "give the .ncu-rep file; to profile again, run: {}",
        error.empty() ? "" : fmt::format(" (ncu said: {})", error),
        engine_log ? "For the run's timings, give the engine's own log file instead. " : "",
        ncu_command);
  }
};

class LaunchTotals {
 public:
  void add(const ProfiledLaunch& launch) {
    seen_ += launch.repeats;
    const KernelCounters counters = counters_of(launch.metrics);
    if (launch.failed) {
      failed_ += launch.repeats;
    } else if (figure_count(counters) > 0) {
      add_counters(kernels_[launch.kernel], counters, launch.repeats);
      add_device(launch, counters.seconds.value_or(0));
    }
  }

  [[nodiscard]] Profile profile(const Messages& messages) const {
    Profile run{.code = kernels_.code(program_),
                .device = Device{peaks_, {}, kernels_.longest_first()}};
    for (const DeviceKernel& kernel : run.device->kernels)
      run.seconds += kernel.seconds.value_or(0);
    if (run.seconds == 0) throw InputError(why_unusable(messages, !run.device->kernels.empty()));
    run.host.gpu = label(gpu_);
    run.warnings = warnings(run.device->kernels);
    return run;
  }

 private:
  static std::ptrdiff_t figure_count(const KernelCounters& counters) {
    return std::ranges::count_if(figures,
                                 [&](auto figure) { return (counters.*figure).has_value(); });
  }

  /// Sums make sense only over launches that have the same figures, so the fullest are kept.
  void add_counters(DeviceKernel& kernel, const KernelCounters& launch, std::int64_t repeats) {
    KernelCounters sum = kernel.counters.value_or(KernelCounters{});
    const bool is_alike = std::ranges::all_of(figures, [&](auto figure) {
      return (sum.*figure).has_value() == (launch.*figure).has_value();
    });
    if (figure_count(launch) > figure_count(sum)) {
      partial_ += std::exchange(sum, {}).launches;
    } else if (!is_alike) {
      partial_ += repeats;
      return;
    }
    sum.launches += repeats;
    for (const auto figure : figures) {
      if (const auto value = launch.*figure) {
        sum.*figure =
            std::min((sum.*figure).value_or(0) + *value * static_cast<double>(repeats), 1e25);
      }
    }
    kernel.launches = sum.launches;
    kernel.seconds = sum.seconds;
    kernel.counters = sum;
  }

  /// The longest launch measures the clocks best.
  void add_device(const ProfiledLaunch& launch, double seconds) {
    if (program_.empty()) program_ = launch.process;
    if (gpu_.empty()) gpu_ = bounded_name(launch.gpu);
    if (!launch.gpu.empty() && bounded_name(launch.gpu) != gpu_) {
      several_gpus_ = true;
      return;
    }
    const auto tensor = launch.metrics.find("sm__inst_executed_pipe_tensor.sum");
    tensor_cores_ = tensor_cores_ || (tensor != launch.metrics.end() && tensor->second > 0);
    const DevicePeaks found = peaks_of(launch.metrics);
    for (const auto roof : roofs) {
      if (found.*roof && (seconds > longest_ || !(peaks_.*roof))) peaks_.*roof = found.*roof;
    }
    longest_ = std::max(longest_, seconds);
  }

  [[nodiscard]] std::string why_unusable(const Messages& messages, bool has_counts) const {
    if (seen_ == 0 || messages.denied) return messages.why_no_rows();
    if (has_counts) {
      return "has counters but no durations; add gpu__time_duration.sum to ncu's --metrics";
    }
    const std::string launches = fmt::format("{} launch{}", seen_, seen_ == 1 ? "" : "es");
    if (failed_ > 0) {
      return fmt::format(
          "has {} but no usable row: the metrics are nan, as after a launch that failed{}. Check "
          "that the program runs without ncu, then run: {}",
          launches, messages.error.empty() ? "" : fmt::format(" (ncu said: {})", messages.error),
          ncu_command);
    }
    return fmt::format("has {} but no metric of time, flops or bytes; collect them with: {}",
                       launches, ncu_command);
  }

  [[nodiscard]] std::vector<std::string> warnings(const std::vector<DeviceKernel>& kernels) const {
    std::vector<std::string> all;
    const auto left_out = [&](std::int64_t count, std::string_view why) {
      if (count > 0)
        all.push_back(fmt::format("left out {} of {} launches, {}", format_count(count),
                                  format_count(seen_), why));
    };
    left_out(failed_, "whose metrics are nan");
    left_out(partial_, "which lack metrics that others of the same kernel have");
    const auto has_flops = [](const DeviceKernel& kernel) {
      const KernelCounters counters = kernel.counters.value_or(KernelCounters{});
      return counters.fp16_flops || counters.fp32_flops || counters.fp64_flops;
    };
    if (std::ranges::none_of(kernels, has_flops)) {
      all.push_back(fmt::format(
          "the file has no complete flop counts (add, multiply and FMA); for a roofline, run: {}",
          ncu_command));
    }
    // The compiler also loads constants through this pipe, in kernels that multiply no matrix.
    if (tensor_cores_)
      all.emplace_back(
          "the tensor pipe was used; if that was for matrices, their flops are not counted");
    if (several_gpus_)
      all.push_back(
          fmt::format("kernels ran on several models of GPU; the peaks are those of the {}", gpu_));
    return all;
  }

  KernelTable kernels_;
  DevicePeaks peaks_;
  double longest_ = 0;
  std::string program_;
  std::string gpu_;
  std::int64_t seen_ = 0;
  std::int64_t failed_ = 0;
  std::int64_t partial_ = 0;
  bool tensor_cores_ = false;
  bool several_gpus_ = false;
};

}  // namespace

bool is_ncu_signature(std::string_view line) {
  return line.starts_with("==PROF== ") ||
         line.starts_with("==WARNING== No kernels were profiled") ||
         (line.starts_with("==ERROR== ") && contains(line, no_permission)) ||
         is_plain_section(line) || is_ncu_header(line);
}

std::vector<Profile> read_ncu(LineReader& lines) {
  LaunchTotals totals;
  Messages messages;
  NcuPages pages([&](const ProfiledLaunch& launch) { totals.add(launch); });
  bool is_cut = false;
  for (bool more = true; more; more = lines.advance()) {
    if (pages.read(lines)) {
      is_cut = !lines.is_complete() && !lines.line().ends_with('"');
    } else {
      messages.read(lines.line());
    }
  }
  pages.finish_launch();
  Profile run = totals.profile(messages);
  if (is_cut)
    run.warnings.emplace_back(
        "the last row has no line end, so its last value may be cut short and is left out");
  return {run};
}

}  // namespace mdperf::importers::nsight
