#include "probe/gpu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "core/backends.hpp"
#include "core/error.hpp"
#include "miniapp/accelerator/arguments.hpp"
#include "probe/gpu_shapes.h"

namespace mdperf::probe {
namespace {

constexpr md::Stream local = md::Stream::local;

class GpuRoofs {
 public:
  explicit GpuRoofs(md::Accelerator& device)
      : device_(device),
        info_(device.info()),
        // Whole waves, whether a unit holds 2, 3, 4, 6 or 8 groups at once.
        groups_(info_.units * (info_.is_cpu ? 2 : 24)),
        tiles_(tiles_in(std::min(info_.memory / 8, info_.is_cpu ? 0x1p28 : 0x1p32))),
        data_(device.allocate(tile_bytes * tiles_)),
        totals_(device.allocate(sizeof(std::uint32_t) * std::max(groups_, tiles_))) {
    device.fill(local, *data_, data_->bytes(), 1);
  }

  Gpu measure(const Effort& effort) {
    describe();
    add_peak(gpu_.fp32, "multiply_add_fp32");
    if (device_.info().has_doubles) add_peak(gpu_.fp64, "multiply_add_fp64");
    add_bandwidths();
    add_latencies();

    std::vector<Trial*> trials;
    trials.reserve(entries_.size());
    for (Entry& entry : entries_) trials.push_back(&entry.trial);
    const auto sample = [&] {
      run_trials(trials, effort);
      for (const auto& [figure, method, trial, value] : entries_) {
        *figure = measured(value(trial.samples), trial.samples, method + " through " + info_.api);
      }
    };
    try {
      measure_peaks(sample, {{&gpu_.fp32, &gpu_.fp64}});
    } catch (const RunError&) {
      // A CPU runs both kernels at about one rate, so the least noise can put FP64 ahead.
      if (!info_.is_cpu || !gpu_.fp64 || gpu_.fp64->value <= gpu_.fp32->value) throw;
      gpu_.fp64.reset();
    }
    return gpu_;
  }

 private:
  struct Entry {
    Figure* figure;
    std::string method;
    Trial trial;
    std::function<double(const Samples&)> value;
  };

  static constexpr std::size_t round_bytes = std::size_t{16} * probe_loads;
  static constexpr std::size_t tile_bytes = round_bytes * probe_group_size;
  /// The sum of the words that a thread loads in a round, when every byte is 1.
  static constexpr std::uint32_t round_total = 0x01010101U * (round_bytes / 4);

  static int tiles_in(double bytes) { return std::max(1, static_cast<int>(bytes / tile_bytes)); }

  void describe() {
    const auto reported = [&](double value) -> Figure {
      if (value <= 0) return std::nullopt;
      return Sourced{value, Origin::measured, "mdperf probe: as " + info_.api + " reports it"};
    };
    gpu_ = {.model = info_.name,
            .units = reported(info_.units),
            .clock = reported(info_.clock),
            .memory = reported(info_.memory),
            .l2 = reported(info_.l2.value_or(0)),
            .vendor = info_.vendor};
  }

  void launch(std::string_view name, int groups, const auto&... arguments) {
    device_.kernel("probe", name)
        .launch(local, groups, probe_group_size, md::arguments_of(*totals_, arguments...));
  }

  std::vector<std::uint32_t> totals(int groups) {
    std::vector<std::uint32_t> values(groups);
    device_.download(local, *totals_, 0, std::as_writable_bytes(std::span(values)));
    device_.wait(local);
    return values;
  }

  /// Times `work`, after which each of `groups` must have left the total `expected`.
  double checked_seconds(int groups, std::uint32_t expected, const std::function<void()>& work) {
    device_.fill(local, *totals_, totals_->bytes(), 0xff);
    const double seconds = stream_trial(device_, work).run(1);
    if (std::ranges::count(totals(groups), expected) != groups) {
      throw md::DeviceError(info_.name + " gave a wrong result, so its speed means nothing");
    }
    return seconds;
  }

  void add_rate(Figure& figure, const std::string& method, double amount, Trial trial) {
    entries_.push_back({&figure, method, std::move(trial),
                        [amount](const Samples& samples) { return amount / samples.best(); }});
  }

  /// One launch of as many rounds as the trial has repeats. In a round, a thread does `amount` of
  /// work and adds `total` to its result.
  void add_rounds(Figure& figure, const std::string& method, double amount, std::uint32_t total,
                  const std::function<void(int rounds)>& start) {
    add_rate(figure, method, amount * (probe_group_size * groups_),
             {[=, this](std::int64_t repeats) {
               const int rounds = static_cast<int>(repeats);
               return checked_seconds(groups_, total * rounds, [&] { start(rounds); });
             }});
  }

  void add_peak(Figure& figure, const char* kernel) {
    constexpr int steps = probe_chains * probe_chain_steps;
    add_rounds(figure, "multiply-adds", 2 * steps, steps,
               [=, this](int rounds) { launch(kernel, groups_, rounds, 1.0F, 1.0F); });
  }

  void add_bandwidths() {
    const auto loads_from = [](int tiles) {
      return "loads from " + format_quantity(1.0 * tile_bytes * tiles, Dimension::size);
    };
    add_rounds(gpu_.shared_bandwidth, "loads without bank conflicts", round_bytes, round_total,
               [this](int rounds) { launch("read_shared", groups_, rounds, *data_); });
    if (info_.l2) {
      // Where L2 is in two partitions, each keeps its own copy of what both read.
      const int tiles = tiles_in(*info_.l2 / 4);
      add_rounds(gpu_.l2_bandwidth, loads_from(tiles), round_bytes, round_total,
                 [=, this](int rounds) { launch("read_tiles", groups_, rounds, *data_, tiles); });
    }
    // A launch reads each tile once, so no group can find in L2 what another has fetched.
    add_rate(gpu_.memory_bandwidth, loads_from(tiles_), 1.0 * tile_bytes * tiles_,
             {[this](std::int64_t repeats) {
               return checked_seconds(tiles_, round_total, [&] {
                 for (std::int64_t n = 0; n < repeats; ++n) {
                   launch("read_tiles", tiles_, 1, *data_, tiles_);
                 }
               });
             }});
  }

  void add_latencies() {
    md::Kernel& nothing = device_.kernel("probe", "do_nothing");
    const auto launch_one = [&nothing] { nothing.launch(local, 1, 32, md::arguments_of(0)); };
    const auto add = [&](Figure& figure, const std::string& method, int kernels,
                         const auto& start) {
      entries_.push_back(
          {&figure, method, stream_trial(device_, start),
           [kernels](const Samples& samples) { return samples.median() / kernels; }});
    };
    const auto add_graph = [&](Figure& figure, int kernels) {
      const std::shared_ptr graph = device_.capture([&] {
        for (int i = 0; i < kernels; ++i) launch_one();
      });
      if (!graph) return;
      add(figure, "replays of a graph of " + format_count(kernels, "empty kernel"), kernels,
          [graph] { graph->launch(); });
    };
    add(gpu_.launch_latency, "empty kernels in one stream", 1, launch_one);
    add_graph(gpu_.graph_latency, 1);
    add_graph(gpu_.graph_kernel_latency, 128);
  }

  md::Accelerator& device_;
  const md::DeviceInfo& info_;
  int groups_;
  int tiles_;
  std::unique_ptr<md::Memory> data_;
  std::unique_ptr<md::Memory> totals_;
  std::deque<Entry> entries_;
  Gpu gpu_;
};

}  // namespace

Trial stream_trial(md::Accelerator& device, std::function<void()> launch) {
  return {[&device, launch = std::move(launch)](std::int64_t repeats) {
    device.wait(local);
    return seconds_taken([&] {
      for (std::int64_t n = 0; n < repeats; ++n) launch();
      device.wait(local);
    });
  }};
}

std::vector<md::DeviceInfo> choose_gpus(std::string_view choice) {
  for (const std::string& api : backend_names(&BackendKind::is_gpu)) {
    if (choice != api && choice != "auto") continue;
    try {
      auto devices = md::list_devices(api);
      if (choice == "auto" && devices[0].is_cpu) continue;
      const std::string model = devices[0].name;
      std::erase_if(devices, [&](const md::DeviceInfo& device) { return device.name != model; });
      return devices;
    } catch (const InputError&) {
      if (choice == api) throw;
    }
  }
  return {};
}

Gpu measure_gpu(md::Accelerator& device, const Effort& effort) {
  return GpuRoofs(device).measure(effort);
}

std::vector<int> fft_edges(const md::DeviceInfo& device) {
  // PoCL takes seconds to compile each plan.
  if (device.is_cpu) return {32};
  std::vector<int> edges{32, 48, 64, 96, 128, 160, 192, 256, 384};
  // The two grids take 8 bytes a point. The rest is room for the plan and for other jobs.
  std::erase_if(edges, [&](int edge) { return 100.0 * edge * edge * edge > device.memory; });
  return edges;
}

std::vector<TimedFft> measure_ffts(md::Accelerator& device, std::span<const int> edges,
                                   const Effort& effort) {
  std::vector<TimedFft> times;
  for (const int edge : edges) {
    const auto reals = device.allocate(4 * cell_count({edge, edge, edge}));
    const auto spectrum = device.allocate(8 * cell_count({edge, edge, edge / 2 + 1}));
    // Anything but zeros would overflow, as the transforms are unscaled.
    device.fill(local, *reals, reals->bytes(), 0);
    const auto fft = device.plan_fft(local, {.grid = {edge, edge, edge}}, *reals, *spectrum);
    Trial trial = stream_trial(device, [&] {
      fft->forward();
      fft->backward();
    });
    run_trials(std::array{&trial}, {effort.rounds, effort.sample_seconds / 4});
    times.push_back({edge, trial.samples.median()});
  }
  return times;
}

}  // namespace mdperf::probe
