#include "model/run_warnings.hpp"

#include <fmt/format.h>

#include <map>

#include "core/units.hpp"

namespace mdperf {

void add_run_warnings(std::span<const Profile> runs, std::vector<std::string>& warnings) {
  std::map<std::string, std::vector<std::string>> by_gist;
  for (const Profile& run : runs) {
    for (const std::string& warning : run.warnings) {
      std::string gist = warning;
      std::erase_if(gist, [](char c) { return c == '.' || c == ',' || (c >= '0' && c <= '9'); });
      by_gist[gist].push_back(fmt::format("{}: {}", name_of(run), warning));
    }
  }
  std::multimap<std::size_t, std::string> by_count;
  for (const auto& [gist, all] : by_gist) {
    const std::string others = format_count(std::ssize(all) - 1, "more run");
    by_count.emplace(all.size(),
                     all.front() + (all.size() > 1 ? " (Likewise " + others + ".)" : ""));
  }
  constexpr std::size_t most = 6;
  std::vector<std::string> said;
  for (const auto& entry : by_count) said.push_back(entry.second);
  if (said.size() > most + 1) {
    said.resize(most);
    said.push_back(fmt::format("The runs have {} more warnings, which `mdperf explain` gives.",
                               by_count.size() - most));
  }
  warnings.insert(warnings.begin(), said.begin(), said.end());
}

}  // namespace mdperf
