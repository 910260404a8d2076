#include "launch/record/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace mdperf {
namespace {

double microseconds(std::int64_t nanoseconds) { return 1e6 * to_seconds(nanoseconds); }

void append_rank(std::string& text, const RankRecord& rank, std::int64_t origin) {
  const auto out = std::back_inserter(text);
  fmt::format_to(out, R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":"rank {}"}}}})",
                 rank.rank + 1, rank.rank);
  std::vector<std::string> names(rank.timeline.names.size());
  std::ranges::transform(rank.timeline.names, names.begin(), [](const std::string& name) {
    return nlohmann::json(printable(name)).dump();
  });
  for (const Span& span : rank.timeline.spans) {
    text += ",\n";
    fmt::format_to(out, R"({{"ph":"X","name":{},"pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f}}})",
                   names.at(span.name), rank.rank + 1, span.thread,
                   microseconds(span.start - origin), microseconds(span.end - span.start));
  }
  if (!rank.timeline.cut_at) return;
  text += ",\n";
  fmt::format_to(out, R"({{"ph":"i","s":"p","name":"timeline cut here","pid":{},"ts":{:.3f}}})",
                 rank.rank + 1, microseconds(*rank.timeline.cut_at - origin));
}

}  // namespace

std::string format_trace(std::span<const RankRecord> ranks) {
  const std::int64_t first =
      std::ranges::min_element(ranks, {}, &RankRecord::start_epoch)->start_epoch;
  // Nodes are placed by their wall clocks, and the ranks of a node by its monotonic one.
  std::map<std::string, std::int64_t> origins;
  for (const RankRecord& rank : ranks) {
    std::int64_t& origin =
        origins.emplace(rank.clock, rank.start - (rank.start_epoch - first)).first->second;
    origin = std::min(origin, rank.start);
  }
  std::string text = "{\"traceEvents\":[\n";
  for (const RankRecord& rank : ranks) {
    append_rank(text, rank, origins[rank.clock]);
    text += &rank == &ranks.back() ? "\n]}\n" : ",\n";
  }
  return text;
}

std::optional<double> trace_cut(std::span<const RankRecord> ranks) {
  std::optional<double> first;
  for (const RankRecord& rank : ranks) {
    if (!rank.timeline.cut_at) continue;
    const double seconds = to_seconds(*rank.timeline.cut_at - rank.start);
    first = std::min(first.value_or(seconds), seconds);
  }
  return first;
}

}  // namespace mdperf
