#pragma once

#include <deque>
#include <map>
#include <tuple>
#include <vector>

#include "importers/lammps/record.hpp"

namespace mdperf::importers::lammps {

/// The profiles of a file, one for each run however many blocks tell of it.
class RunList {
 public:
  void add(const Record& record);
  void begin_job() { first_of_job_ = runs_.size(); }
  std::vector<Profile> take() { return std::move(runs_); }

 private:
  using Key = std::tuple<double, std::int64_t, std::optional<std::int64_t>, std::optional<int>,
                         std::optional<int>>;

  void replace(std::size_t index, Profile& run);
  bool join_first_half(const Profile& kspace);

  std::vector<Profile> runs_;
  std::map<Key, std::size_t> index_;
  std::size_t first_of_job_ = 0;
  std::deque<std::size_t> halves_;  ///< Runs of verlet/split that lack their Kspace partition.
};

}  // namespace mdperf::importers::lammps
