#include "core/recording/devices.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>

#include "core/recording/merge.hpp"

namespace mdperf {
namespace {

using Users = std::vector<const DeviceRecord*>;

/// The time that a device was busy, over the sum of the times that its users kept it so. Judged
/// from the end of the run, where every user has kept its periods.
double distinct_share(const Users& users) {
  std::int64_t from = INT64_MIN;
  std::vector<Period> periods;
  for (const DeviceRecord* user : users) {
    from = std::max(from, user->periods_cut_at.value_or(from));
    periods.insert(periods.end(), user->busy_periods.begin(), user->busy_periods.end());
  }
  std::ranges::sort(periods, {}, &Period::start);
  double sum = 0;
  double distinct = 0;
  std::int64_t covered = from;
  for (const auto& [start, end] : periods) {
    if (end > from) sum += to_seconds(end - std::max(start, from));
    if (end > covered) distinct += to_seconds(end - std::max(start, covered));
    covered = std::max(covered, end);
  }
  return sum > 0 ? distinct / sum : 1;
}

/// The regions of one device, as a profile of one rank, so that devices merge as ranks do.
Profile regions_of_device(const Users& users, double scale) {
  Profile device{.layout = {.ranks = 1}, .regions = users.front()->regions};
  for (const DeviceRecord* user : std::span(users).subspan(1)) {
    device = merge_ranks(std::move(device), {.regions = user->regions});
  }
  for (RegionTiming& region : device.regions) {
    const double sum = region.seconds.mean * static_cast<double>(users.size());
    region.seconds = of_one_rank(region.resource == Resource::gpu ? scale * sum : sum);
  }
  device.layout.ranks = 1;
  return device;
}

void add_totals(Device& device, const Users& all) {
  std::map<std::string_view, DeviceKernel> kernels;
  for (const DeviceRecord* user : all) {
    for (const DeviceKernel& kernel : user->kernels) {
      DeviceKernel& sum =
          kernels.try_emplace(kernel.name, DeviceKernel{kernel.name, kernel.phase}).first->second;
      sum.launches += kernel.launches;
      sum.seconds = sum.seconds.value_or(0) + kernel.seconds.value_or(0);
    }
    for (const DeviceCopies& copies : user->copies) {
      DeviceCopies& sum = copies_in(device.copies, copies.direction);
      sum.count += copies.count;
      sum.bytes = sum.bytes.value_or(0) + copies.bytes.value_or(0);
      sum.seconds = sum.seconds.value_or(0) + copies.seconds.value_or(0);
    }
    device.timer = std::max(device.timer, user->timer);
  }
  for (auto& [name, kernel] : kernels) device.kernels.push_back(std::move(kernel));
  std::ranges::sort(device.kernels, [](const DeviceKernel& a, const DeviceKernel& b) {
    return std::tie(b.seconds, a.name) < std::tie(a.seconds, b.name);
  });
}

void warn_of_gaps(std::vector<std::string>& warnings, const Users& all) {
  std::int64_t dropped = 0;
  double late = 0;
  double busy = 0;
  for (const DeviceRecord* user : all) {
    dropped += user->dropped;
    late += user->late_seconds;
    busy += user->busy_seconds;
  }
  if (dropped > 0) {
    warnings.push_back("The records of " + std::to_string(dropped) +
                       " kernels and copies were dropped, so the GPU's times are too short.");
  }
  if (late > 0.01 * busy) {
    warnings.push_back(std::to_string(static_cast<int>(100 * late / busy)) +
                       "% of the GPU's work was reported late and is taken to have run alone, so "
                       "its busy time may be too long.");
  }
}

/// Once for each card in use, whichever rank of its node read it. A sum with one missing would pass
/// for the whole.
std::optional<Energy> energy_of_devices(std::span<const RankRecord> ranks) {
  std::map<std::pair<std::string_view, std::string_view>, double> cards;
  for (const RankRecord& rank : ranks) {
    for (const DeviceRecord& device : rank.devices) cards[{rank.clock, device.pci_bus_id}] = 0;
  }
  for (const RankRecord& rank : ranks) {
    for (const GpuEnergy& gpu : rank.gpu_energy) {
      const auto card = cards.find({rank.clock, gpu.pci_bus_id});
      if (card != cards.end()) card->second = std::max(card->second, gpu.joules);
    }
  }
  double sum = 0;
  for (const auto& [card, joules] : cards) {
    if (joules <= 0) return std::nullopt;
    sum += joules;
  }
  return Energy{.joules = sum, .gpu_joules = sum, .source = "NVML"};
}

}  // namespace

void add_devices(Profile& profile, std::span<const RankRecord> ranks) {
  Users all;
  std::map<std::string_view, Users> devices;
  for (const RankRecord& rank : ranks) {
    for (const DeviceRecord& record : rank.devices) {
      all.push_back(&record);
      devices[record.id].push_back(&record);
    }
  }
  if (all.empty()) return;
  profile.layout.gpus = static_cast<int>(devices.size());
  if (!all.front()->name.empty()) profile.host.gpu = all.front()->name;
  profile.energy = energy_of_devices(ranks);
  if (std::ranges::any_of(all, [](const DeviceRecord* user) { return !user->timer; })) return;
  DeviceUse use;
  std::optional<Profile> merged;
  for (const auto& [id, users] : devices) {
    double busy = 0;
    double overlap = 0;
    for (const DeviceRecord* user : users) {
      busy += user->busy_seconds;
      overlap += user->overlap_seconds;
    }
    // The device's clock is not the host's, and may make it a little busier than the run is long.
    const double scale = busy > 0 ? std::min(distinct_share(users), profile.seconds / busy) : 1;
    use.busy_seconds += scale * busy / static_cast<double>(devices.size());
    use.overlap_seconds += scale * overlap / static_cast<double>(devices.size());
    Profile own = regions_of_device(users, scale);
    merged = merged ? merge_ranks(std::move(*merged), own) : std::move(own);
  }
  use.idle_seconds = std::max(0.0, profile.seconds - use.busy_seconds);
  const auto& regions = merged.value().regions;
  profile.regions.insert(profile.regions.end(), regions.begin(), regions.end());
  add_totals(profile.device.emplace(Device{.use = use}), all);
  warn_of_gaps(profile.warnings, all);
}

}  // namespace mdperf
