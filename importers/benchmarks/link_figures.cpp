/// A link's figures and curves from its tests, with repeats reduced to their median.
#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "importers/benchmarks/draft.hpp"

#include "core/statistics.hpp"

namespace mdperf::importers::benchmarks {
namespace {

/// A test that ends below this many bytes is still bound by latency, and gives no bandwidth.
constexpr double large_message = 256 * 1024;

using TestSpan = std::span<const MessageTest>;

std::string size_text(double bytes) {
  return bytes == 0 ? "0 B" : format_quantity(bytes, Dimension::size);
}

/// The repeats of one test, size by size.
struct Repeats {
  struct Size {
    std::vector<double> seconds;
    std::vector<Credit> credits;
  };
  std::map<double, Size> sizes;

  Repeats(TestSpan tests, Pattern pattern, std::optional<int> ranks = std::nullopt) {
    for (const MessageTest& test : tests) {
      if (test.pattern != pattern || (ranks && test.ranks != ranks)) continue;
      for (const auto& [bytes, seconds] : test.seconds) {
        sizes[bytes].seconds.push_back(seconds);
        sizes[bytes].credits.push_back(test.credit);
      }
    }
  }

  [[nodiscard]] TimeCurve curve() const {
    TimeCurve times;
    for (const auto& [bytes, size] : sizes) {
      // A machine file keeps five digits of a size, and sizes must rise in it.
      const double least = times.empty() ? 0 : 1.001 * times.back().bytes;
      if (bytes > least) times.push_back({bytes, median(size.seconds)});
    }
    return times;
  }

  [[nodiscard]] Figure latency() const {
    if (sizes.empty() || sizes.begin()->first > small_message) return std::nullopt;
    const auto& [bytes, size] = *sizes.begin();
    return measured(median(size.seconds), size.seconds, size.credits, ", at " + size_text(bytes));
  }

  /// At the largest size: the peak before it comes from messages that stay in a cache.
  [[nodiscard]] Figure bandwidth() const {
    if (sizes.empty() || sizes.rbegin()->first < large_message) return std::nullopt;
    const auto& [bytes, size] = *sizes.rbegin();
    std::vector<double> rates;
    rates.reserve(size.seconds.size());
    for (const double seconds : size.seconds) rates.push_back(bytes / seconds);
    return measured(median(rates), rates, size.credits, ", at " + size_text(bytes));
  }
};

void set_bandwidth(const LinkSection& section, TestSpan tests, Draft& draft) {
  Figure best;
  bool by_one_pair = true;
  for (const Pattern pattern : {Pattern::ping_pong, Pattern::stream, Pattern::pairs}) {
    const Repeats repeats(tests, pattern);
    const Figure rate = repeats.bandwidth();
    if (!rate && !repeats.sizes.empty()) {
      draft.warn(
          repeats.sizes.rbegin()->second.credits.front(),
          "ends at " + size_text(repeats.sizes.rbegin()->first) + ", too small for a bandwidth");
    }
    if (!rate || (best && rate->value <= best->value)) continue;
    best = rate;
    by_one_pair = pattern != Pattern::pairs;
  }
  if (!best) return;
  draft.set(fmt::format("{}.bandwidth", section.name), *best);
  const Figure& before = (*draft.options.base.*section.link).bandwidth;
  const bool is_shared = section.link == &Machine::network || section.link == &Machine::gpu_link;
  if (is_shared && by_one_pair && before && before->value > 1.5 * best->value) {
    draft.warn(fmt::format(
        "{}.bandwidth falls from {} to the {} of one pair of ranks, which may use only one of "
        "several links{}.",
        section.name, format_quantity(before->value, Dimension::bandwidth),
        format_quantity(best->value, Dimension::bandwidth),
        section.link == &Machine::network ? "; osu_mbw_mr measures them all" : ""));
  }
}

/// A link has one number of ranks for both collectives: the largest of an allreduce, which the
/// model uses, or else of an alltoall.
void set_collectives(const LinkSection& section, TestSpan tests, Draft& draft) {
  const auto merit = [](const MessageTest& test) {
    return std::tuple(is_collective(test), test.pattern == Pattern::allreduce, test.ranks);
  };
  const MessageTest& widest = *std::ranges::max_element(tests, {}, merit);
  if (!is_collective(widest)) return;
  draft.set(fmt::format("{}.collective_ranks", section.name),
            measured(*widest.ranks, {}, {&widest.credit, 1}, ""));
  for (const auto& [pattern, curve] : {std::pair(Pattern::allreduce, &Link::allreduce),
                                       std::pair(Pattern::alltoall, &Link::alltoall)}) {
    const Repeats repeats(tests, pattern, widest.ranks);
    draft.curves.push_back({section.link, curve, repeats.curve()});
    const auto other = std::ranges::find(tests, pattern, &MessageTest::pattern);
    if (repeats.sizes.empty() && other != tests.end()) {
      draft.warn(other->credit, fmt::format("is not used: it did not run on the allreduce's {}",
                                            format_count(*widest.ranks, "rank")));
    }
  }
}

}  // namespace

void describe_link(const LinkSection& section, TestSpan tests, Draft& draft) {
  const Repeats ping_pong(tests, Pattern::ping_pong);
  if (const Figure latency = ping_pong.latency()) {
    draft.set(fmt::format("{}.latency", section.name), *latency);
    // A curve that starts at a large size would give small messages the time of that one.
    draft.curves.push_back({section.link, &Link::point_to_point, ping_pong.curve()});
  }
  set_bandwidth(section, tests, draft);
  set_collectives(section, tests, draft);
}

}  // namespace mdperf::importers::benchmarks
