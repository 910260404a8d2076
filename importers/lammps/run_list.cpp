#include "importers/lammps/run_list.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/units.hpp"
#include "importers/lammps/run.hpp"

namespace mdperf::importers::lammps {

constexpr std::size_t most_runs = 10'000;
constexpr double shortest_run = 1e-9;

void RunList::add(const Record& record) {
  const Timing& timing = record.timing;
  if (timing.steps == 0 || timing.seconds < shortest_run) return;
  Profile run = make_profile(record);
  const bool is_half = is_split(record) && run.layout.ranks;
  if (is_half && record.job.partition == 1 && join_first_half(run)) return;
  // A job's output may hold a run twice, from the screen and from the log.
  const Key key{timing.seconds, timing.steps, timing.atoms, timing.procs, record.job.partition};
  const auto [seen, is_new] = index_.try_emplace(key, runs_.size());
  if (!is_new && seen->second < first_of_job_) {
    if (run.regions.size() >= runs_[seen->second].regions.size()) replace(seen->second, run);
    return;
  }
  if (runs_.size() == most_runs) {
    throw InputError(fmt::format("holds over {}; split it", format_count(most_runs, "run")));
  }
  if (is_half && record.job.partition == 0) halves_.push_back(runs_.size());
  runs_.push_back(std::move(run));
}

void RunList::replace(std::size_t index, Profile& run) {
  if (!runs_[index].layout.pme_ranks) runs_[index] = std::move(run);
}

bool RunList::join_first_half(const Profile& kspace) {
  if (halves_.empty()) return false;
  Profile& run = runs_[halves_.front()];
  const bool matches = run.steps == kspace.steps && run.workload.atoms == kspace.workload.atoms;
  if (!matches || !run.layout.ranks || run.layout.workers() + kspace.layout.workers() > 1e8) {
    return false;
  }
  join_partitions(run, kspace);
  halves_.pop_front();
  return true;
}

}  // namespace mdperf::importers::lammps
