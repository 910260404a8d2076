#include "importers/tables/power_trace.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace mdperf::importers::tables {
namespace {

constexpr std::size_t most_bins = 8192;
constexpr std::size_t most_stretches = 32;

/// The idle and the loaded power of a history.
struct Levels {
  double low;
  double high;

  explicit Levels(std::vector<double> watts) {
    std::ranges::sort(watts);
    const std::size_t spikes = watts.size() < 20 ? 0 : 2;
    low = watts.front();
    high = watts[watts.size() - 1 - spikes];
  }

  /// Zero if the history is too steady to hold both idleness and work.
  [[nodiscard]] double rise() const { return high > 1.5 * low ? high - low : 0; }
};

}  // namespace

void PowerTrace::start_round(double time) {
  if (++round_ % rounds_per_bin_ != 0) return;
  if (bins_.size() == most_bins) {
    for (std::size_t i = 0; i < most_bins / 2; ++i) {
      Bin merged = bins_[2 * i];
      const std::vector<Sum>& next = bins_[2 * i + 1].devices;
      merged.devices.resize(std::max(merged.devices.size(), next.size()));
      for (std::size_t device = 0; device < next.size(); ++device) {
        merged.devices[device].watts += next[device].watts;
        merged.devices[device].samples += next[device].samples;
      }
      bins_[i] = std::move(merged);
    }
    bins_.resize(most_bins / 2);
    rounds_per_bin_ *= 2;
  }
  bins_.push_back({time});
}

void PowerTrace::add(double time, std::size_t device, double watts,
                     std::optional<double> utilisation) {
  devices_.resize(std::max(devices_.size(), device + 1));
  Device& last = devices_[device];
  if (last.round == round_) start_round(time);
  if (last.samples++ == 0) {
    last.first_time = time;
  } else {
    last.joules += (time - last.time) * (watts + last.watts) / 2;
    longest_interval_ = std::max(longest_interval_, time - last.time);
  }
  last.time = end_ = time;
  last.watts = watts;
  last.round = round_;
  last.most_utilisation = std::max(last.most_utilisation, utilisation);
  peak_watts_ = std::max(peak_watts_, watts);
  std::vector<Sum>& sums = bins_.back().devices;
  sums.resize(devices_.size());
  sums[device].watts += watts;
  ++sums[device].samples;
}

double PowerTrace::joules() const {
  return std::transform_reduce(devices_.begin(), devices_.end(), 0.0, std::plus(),
                               std::mem_fn(&Device::joules));
}

double PowerTrace::usual_bin_seconds() const {
  std::vector<double> lengths;
  for (std::size_t i = 1; i < bins_.size(); ++i) {
    lengths.push_back(bins_[i].start - bins_[i - 1].start);
  }
  std::ranges::sort(lengths);
  return lengths.empty() ? 0 : lengths[(lengths.size() - 1) / 2];
}

std::optional<double> PowerTrace::gap() const {
  const double usual = usual_bin_seconds() / static_cast<double>(rounds_per_bin_);
  return longest_interval_ > std::max(5 * usual, 2.0) ? std::optional(longest_interval_)
                                                      : std::nullopt;
}

/// A bin in which the device gave no reading takes the nearest one before it, or else the first.
std::vector<double> PowerTrace::history(std::size_t device) const {
  std::vector<double> watts;
  for (std::size_t i = 0; i < bins_.size(); ++i) {
    const Sum sum = device < bins_[i].devices.size() ? bins_[i].devices[device] : Sum{};
    if (sum.samples == 0) continue;
    const double mean = sum.watts / sum.samples;
    watts.resize(i, watts.empty() ? mean : watts.back());
    watts.push_back(mean);
  }
  watts.resize(bins_.size(), watts.empty() ? 0 : watts.back());
  return watts;
}

/// By utilisation where it is logged. Otherwise a device works if it draws nearly as much as the
/// busiest, or rises by a fair part of the largest rise: a bare CUDA context lifts it a little too.
std::vector<std::size_t> PowerTrace::working_devices() const {
  std::vector<Levels> levels;
  double highest = 0;
  double largest_rise = 0;
  for (std::size_t device = 0; device < devices_.size(); ++device) {
    const Levels& own = levels.emplace_back(history(device));
    highest = std::max(highest, own.high);
    largest_rise = std::max(largest_rise, own.rise());
  }
  std::vector<std::size_t> working;
  for (std::size_t device = 0; device < devices_.size(); ++device) {
    const auto& utilisation = devices_[device].most_utilisation;
    const Levels& own = levels[device];
    if (utilisation ? *utilisation >= 10
                    : own.high > 0.6 * highest || own.rise() > largest_rise / 4) {
      working.push_back(device);
    }
  }
  return working;
}

/// Work is a power over halfway from idle to loaded. A dip of a few seconds, as for a checkpoint,
/// belongs to the run around it.
std::vector<PowerStretch> PowerTrace::stretches(const std::vector<double>& watts) const {
  const Levels levels(watts);
  const double threshold = levels.rise() > 0 ? levels.low + levels.rise() / 2 : 0;
  const double bin_seconds = usual_bin_seconds();
  const double longest_pause = std::max(5.0, 2.5 * bin_seconds);
  std::vector<PowerStretch> found;
  for (std::size_t first = 0; first < watts.size(); ++first) {
    if (watts[first] < threshold) continue;
    std::size_t last = first;
    for (std::size_t i = first; i < watts.size(); ++i) {
      if (bins_[i].start - bins_[last].start > longest_pause) break;
      if (watts[i] >= threshold) last = i;
    }
    const double sum = std::reduce(&watts[first], &watts[last] + 1);
    found.push_back({bins_[last].start - bins_[first].start + bin_seconds,
                     sum / static_cast<double>(last - first + 1)});
    first = last;
  }
  std::ranges::sort(found, std::greater(), &PowerStretch::seconds);
  found.resize(std::min(found.size(), most_stretches));
  return found;
}

PowerLog PowerTrace::summary() const {
  PowerLog log{.peak_watts = peak_watts_};
  for (const Device& device : devices_) {
    const double seconds = device.time - device.first_time;
    log.samples += device.samples;
    log.devices += device.samples > 0 ? 1 : 0;
    log.mean_watts += seconds > 0 ? device.joules / seconds : device.watts;
  }
  std::vector<double> total(bins_.size());
  for (const std::size_t device : working_devices()) {
    ++log.working_devices;
    std::ranges::transform(total, history(device), total.begin(), std::plus());
  }
  if (log.working_devices > 0) log.stretches = stretches(total);
  return log;
}

}  // namespace mdperf::importers::tables
