/// Gives each MPI test its link, which no benchmark prints.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "importers/benchmarks/draft.hpp"

#include "core/statistics.hpp"

namespace mdperf::importers::benchmarks {
namespace {

/// Shared memory takes 0.1 to 0.7 us, and the best networks about 0.9.
constexpr double least_network_latency = 0.75e-6;
constexpr double most_node_latency = 1.5e-6;

using Tests = std::vector<MessageTest>;
/// By the name of their link.
using Placed = std::map<std::string, Tests>;

double top_rate(const MessageTest& test) {
  return test.seconds.rbegin()->first / test.seconds.rbegin()->second;
}

std::string link_of(Reach reach) { return reach == Reach::node ? "node_link" : "network"; }

void say_assumed(const MessageTest& test, Reach reach, std::string_view reason, Draft& draft) {
  draft.warn(test.credit, fmt::format("is taken to have run {}{}; --link {} says otherwise",
                                      reach == Reach::node ? "within a node" : "between nodes",
                                      reason, reach == Reach::node ? "network" : "node"));
}

/// The repeats in a file stay together, so `latency` is their median.
Reach reach_of_ping_pong(const MessageTest& test, std::optional<double> latency, Draft& draft) {
  const std::string time = latency ? format_quantity(*latency, Dimension::time) : "";
  const Reach look = latency && *latency < least_network_latency ? Reach::node : Reach::network;
  const auto stated = draft.options.link;
  if (!stated) {
    say_assumed(test, look, latency ? ", since its latency is " + time : "", draft);
  } else if (*stated != look && (look == Reach::node || latency > most_node_latency)) {
    draft.warn(
        test.credit,
        fmt::format("has a latency of {}, which looks like {}; check where its two ranks ran", time,
                    look == Reach::node ? "shared memory" : "a network"));
  }
  return stated.value_or(look);
}

void place_ping_pongs(std::span<const MessageTest> tests, Placed& placed, Draft& draft) {
  std::map<std::string, Tests> by_file;
  for (const MessageTest& test : tests) {
    if (test.pattern == Pattern::ping_pong && test.buffers == Buffers::host) {
      by_file[test.credit.file].push_back(test);
    }
  }
  for (const auto& [file, all] : by_file) {
    // One job may test both links. A factor of two from the quickest tells that from noise.
    std::vector<double> latencies;
    for (const MessageTest& test : all) latencies.push_back(test.seconds.begin()->second);
    const double split = 2 * std::ranges::min(latencies);
    std::vector<double> quick = latencies;
    std::erase_if(quick, [&](double latency) { return latency > split; });
    std::erase_if(latencies, [&](double latency) { return latency <= split; });
    const double quick_median = median(quick);
    const double slow_median = latencies.empty() ? 0 : median(latencies);
    for (const MessageTest& test : all) {
      const auto [bytes, seconds] = *test.seconds.begin();
      std::optional<double> latency;
      if (bytes <= small_message) latency = seconds <= split ? quick_median : slow_median;
      placed[link_of(reach_of_ping_pong(test, latency, draft))].push_back(test);
    }
  }
}

/// A test that shows no latency follows the ping-pongs; with both kinds, the one nearer in rate.
/// A node runs at most two ranks a core. If its cores are unknown, over 512 ranks are taken to
/// span nodes, and only up to 64 to fit in one.
Reach reach_of_other(const MessageTest& test, const Placed& ping_pongs, Draft& draft) {
  if (test.ranks > 2 * draft.cores().value_or(256)) return Reach::network;
  if (draft.options.link) return *draft.options.link;
  const auto distance = [&](const char* link) {
    return std::abs(std::log((top_rate(ping_pongs.at(link).front()) + 1) / (top_rate(test) + 1)));
  };
  const bool is_node = ping_pongs.contains("node_link") &&
                       test.ranks.value_or(2) <= draft.cores().value_or(64) &&
                       (!ping_pongs.contains("network") ||
                        (!is_collective(test) && distance("node_link") < distance("network")));
  const Reach reach = is_node ? Reach::node : Reach::network;
  say_assumed(test, reach, "", draft);
  return reach;
}

/// Empty, with a warning, if the test describes none of a machine's links.
std::optional<std::string> place_other(MessageTest& test, const Placed& ping_pongs, Draft& draft) {
  const Options& options = draft.options;
  std::string obstacle;
  if (test.buffers != Buffers::host) {
    if (test.buffers == Buffers::managed || test.pattern >= Pattern::pairs ||
        options.link == Reach::network) {
      obstacle = "of tests on GPU memory, only those of two ranks in one node describe a link";
    } else if (!options.link) {
      obstacle = "it ran on GPU memory, and needs --link node if its ranks shared a node";
    } else {
      return test.buffers == Buffers::device ? "gpu_link" : "host_link";
    }
  } else if (is_collective(test)) {
    if (options.ranks && test.credit.tool.starts_with("osu")) test.ranks = options.ranks;
    if (!test.ranks) obstacle = "it does not say how many ranks took part, so give --ranks N";
    if (test.ranks > 100'000) obstacle = "a machine holds collectives of at most 100,000 ranks";
  } else if (test.pattern == Pattern::pairs && test.ranks != 2) {
    if (options.nodes >= 2) {
      // Half of the nodes send.
      for (auto& [bytes, seconds] : test.seconds) seconds *= *options.nodes / 2.0;
      return "network";
    }
    obstacle = "it adds up all its pairs, so a node's bandwidth needs --nodes N, 2 or more";
  }
  if (obstacle.empty()) return link_of(reach_of_other(test, ping_pongs, draft));
  draft.warn(test.credit, "is not used: " + obstacle);
  return std::nullopt;
}

}  // namespace

void place_messages(std::span<const MessageTest> tests, Draft& draft) {
  Placed ping_pongs;
  place_ping_pongs(tests, ping_pongs, draft);
  Placed placed = ping_pongs;
  for (MessageTest test : tests) {
    if (test.pattern == Pattern::ping_pong && test.buffers == Buffers::host) continue;
    if (const auto link = place_other(test, ping_pongs, draft)) placed[*link].push_back(test);
  }
  for (const LinkSection& section : link_sections()) {
    const auto own = placed.find(std::string(section.name));
    if (own != placed.end()) describe_link(section, own->second, draft);
  }
}

}  // namespace mdperf::importers::benchmarks
