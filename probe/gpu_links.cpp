#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "probe/gpu.hpp"

namespace mdperf::probe {
namespace {

constexpr std::size_t largest_copy = 128 << 20;

/// `there_and_back` copies that many bytes each way, and waits for each copy as a step does.
Link time_copies(std::string_view what, const std::function<void(std::size_t)>& there_and_back,
                 const Effort& effort) {
  std::map<std::size_t, Trial> by_size;
  std::vector<Trial*> trials;
  for (std::size_t bytes = 8; bytes <= largest_copy; bytes *= 8) {
    by_size[bytes].run = [&, bytes](std::int64_t repeats) {
      const double both_ways = seconds_taken([&] {
        for (std::int64_t n = 0; n < repeats; ++n) there_and_back(bytes);
      });
      return both_ways / 2;
    };
    trials.push_back(&by_size[bytes]);
  }
  run_trials(trials, {effort.rounds, effort.sample_seconds / 10});

  Link link;
  for (const auto& [size, trial] : by_size) {
    const auto bytes = static_cast<double>(size);
    const double seconds = trial.samples.median();
    const auto method = fmt::format("copies of {} {}, each waited for",
                                    format_quantity(bytes, Dimension::size), what);
    link.point_to_point.push_back({bytes, seconds});
    if (!link.latency) link.latency = measured(seconds, trial.samples, method);
    if (!link.bandwidth || bytes / seconds > link.bandwidth->value) {
      link.bandwidth = measured(bytes / seconds, trial.samples, method);
    }
  }
  return link;
}

}  // namespace

Link measure_host_link(md::Accelerator& device, const Effort& effort) {
  constexpr md::Stream stream = md::Stream::local;
  const auto pinned = device.allocate_pinned(largest_copy);
  const auto memory = device.allocate(largest_copy);
  const std::span host(pinned->address(), largest_copy);
  std::ranges::fill(host, std::byte{1});
  const auto there_and_back = [&](std::size_t bytes) {
    device.upload(stream, host.first(bytes), *memory, 0);
    device.wait(stream);
    device.download(stream, *memory, 0, host.first(bytes));
    device.wait(stream);
  };
  return time_copies("from and to pinned memory", there_and_back, effort);
}

Link measure_peer_link(md::Accelerator& device, md::Accelerator& peer, const Effort& effort) {
  if (!device.reach(peer) || !peer.reach(device)) return {};
  constexpr md::Stream stream = md::Stream::local;
  const auto here = device.allocate(largest_copy);
  const auto there = peer.allocate(largest_copy);
  const auto there_and_back = [&](std::size_t bytes) {
    device.copy(stream, *here, 0, *there, 0, bytes);
    device.wait(stream);
    peer.copy(stream, *there, 0, *here, 0, bytes);
    peer.wait(stream);
  };
  return time_copies("between the first two devices", there_and_back, effort);
}

}  // namespace mdperf::probe
