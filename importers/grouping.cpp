#include "importers/grouping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "importers/combine.hpp"

namespace mdperf {
namespace {

using Group = std::vector<Profile>;

std::filesystem::path folder_of(const Profile& part) {
  return std::filesystem::path(part.file).parent_path();
}

/// `nsys stats` writes a file for each report; a second file of another tool is another run.
bool has_its_kind(const Group& group, const Profile& part) {
  const auto has_kernels = [](const Profile& of) {
    return of.device && !of.device->kernels.empty();
  };
  return std::ranges::any_of(group, [&](const Profile& other) {
    return other.provenance.source == part.provenance.source &&
           (part.provenance.source != Source::nsys_stats ||
            (has_kernels(other) && has_kernels(part)));
  });
}

/// Where the runs are among the groups, by folder. Of a log's blocks, the last stands for the run.
using RunIndex = std::multimap<std::filesystem::path, std::size_t>;

RunIndex index_runs(const std::vector<Group>& groups) {
  RunIndex runs;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const Profile& run = groups[i][0];
    const bool has_later_block = run.provenance.source == Source::log && i + 1 < groups.size() &&
                                 groups[i + 1][0].file == run.file;
    if (!has_later_block) runs.emplace(folder_of(run), i);
  }
  return runs;
}

Group* group_for(const Profile& part, const RunIndex& runs, std::vector<Group>& groups) {
  if (runs.count(folder_of(part)) == 1) return &groups[runs.find(folder_of(part))->second];
  if (runs.size() == 1) return &groups[runs.begin()->second];
  return runs.empty() && groups.size() == 1 ? groups.data() : nullptr;
}

}  // namespace

std::vector<Group> group_by_run(std::vector<Profile> parts, std::vector<std::string>& warnings) {
  std::vector<Group> groups;
  Group supplements;
  for (Profile& part : parts) {
    (is_supplement(part) ? supplements : groups.emplace_back()).push_back(std::move(part));
  }
  const RunIndex runs = index_runs(groups);
  for (Profile& part : supplements) {
    Group* group = group_for(part, runs, groups);
    const auto obstacle =
        group == nullptr || has_its_kind(*group, part)
            ? "it is not clear which run it belongs to; `mdperf import` joins the files of one run"
            : obstacle_to_combining(group->front(), part);
    if (obstacle) {
      if (!runs.empty())
        warnings.push_back(fmt::format("{} stands alone: {}.", part.file, *obstacle));
      group = &groups.emplace_back();
    }
    group->push_back(std::move(part));
  }
  return groups;
}

}  // namespace mdperf
