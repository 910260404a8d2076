#include "launch/record/collect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <tuple>

#include "core/files.hpp"
#include "core/recording/spool.hpp"

namespace mdperf {
namespace {

namespace fs = std::filesystem;
using Job = std::vector<RankRecord>;

std::vector<fs::path> files_with(const fs::path& folder, const char* suffix) {
  std::vector<fs::path> paths;
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, gone)) {
    if (entry.path().extension() == suffix) paths.push_back(entry.path());
  }
  return paths;
}

std::optional<RankRecord> read_record(const fs::path& path) {
  std::ostringstream bytes;
  bytes << open_input(path).rdbuf();
  return unpack(bytes.view());
}

/// Jobs that the launcher did not name are told apart by their order in time.
std::vector<Job> read_jobs(const fs::path& folder) {
  std::vector<RankRecord> records;
  for (const fs::path& path : files_with(folder, spool::rank_suffix)) {
    if (auto record = read_record(path)) records.push_back(std::move(*record));
  }
  std::ranges::sort(records, {}, [](const RankRecord& record) {
    return std::tie(record.job, record.ranks, record.rank, record.start_epoch);
  });
  using Key = std::tuple<std::string, int, int>;
  std::map<Key, int> repeats;
  std::map<Key, std::size_t> places;
  std::vector<Job> jobs;
  for (RankRecord& record : records) {
    const int repeat = repeats[{record.job, record.ranks, record.rank}]++;
    const auto [place, is_new] = places.emplace(Key{record.job, record.ranks, repeat}, jobs.size());
    (is_new ? jobs.emplace_back() : jobs[place->second]).push_back(std::move(record));
  }
  return jobs;
}

Job read_longest_process(const fs::path& folder) {
  const auto claim = [](const RankRecord& record) {
    return std::tuple(!record.unrecorded_mpi.empty(), !record.devices.empty(),
                      record.regions.size() > 1, record.seconds);
  };
  Job longest;
  for (const fs::path& path : files_with(folder, spool::process_suffix)) {
    const auto record = read_record(path);
    if (record && (longest.empty() || claim(*record) > claim(longest[0]))) longest = {*record};
  }
  return longest;
}

}  // namespace

Collected collect_records(const fs::path& folder) {
  std::vector<Job> jobs = read_jobs(folder);
  const auto longest =
      std::ranges::max_element(jobs, {}, [](const Job& job) { return job[0].seconds; });
  if (longest != jobs.end() && std::ssize(*longest) != longest->front().ranks) {
    return {.missing = fmt::format("only {} of {} ranks left a record", longest->size(),
                                   longest->front().ranks)};
  }
  // The longest job may be the one that was killed.
  if (!files_with(folder, spool::node_suffix).empty()) {
    return {.missing = "the ranks were ended before MPI_Finalize"};
  }
  if (longest == jobs.end()) return {read_longest_process(folder)};
  return {std::move(*longest), std::nullopt, jobs.size() - 1};
}

}  // namespace mdperf
