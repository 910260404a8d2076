/// A trajectory as LAMMPS's text dump, which has the box and names and which VMD and OVITO open.
/// Every line has a fixed width, so each rank knows where its atoms go, and all frames have one
/// size.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "miniapp/shared_file.hpp"
#include "miniapp/simulation.hpp"
#include "miniapp/workloads/scenario.hpp"

namespace mdperf::md {

/// All members are collective over the particle ranks, and throw RunError on all of them.
class Trajectory {
 public:
  /// A run that continues after `last_kept_step` drops what the file has beyond it, a torn frame
  /// too, and refuses a file of another system. A new run empties the file.
  Trajectory(const Communicator& ranks, const std::string& path, const Scenario& scenario,
             std::optional<std::int64_t> last_kept_step);

  /// A frame that cannot be written whole is taken back.
  void append(const Simulation& simulation);
  void sync() const { file_.sync(); }

 private:
  [[nodiscard]] std::string heading(std::int64_t step) const;
  void add_line(std::string& text, const Atom& atom) const;
  [[nodiscard]] std::int64_t frames_up_to(std::int64_t step) const;
  void write_atoms(std::span<const Atom> atoms, std::int64_t offset) const;

  const Communicator& ranks_;
  std::string path_;
  const Scenario& scenario_;
  double length_;                   ///< Of the workload's unit, in the file's.
  std::vector<std::string> kinds_;  ///< The type and element columns.
  std::size_t id_width_;
  std::size_t coordinate_width_;
  std::int64_t line_bytes_ = 0;
  std::int64_t frame_bytes_ = 0;
  std::int64_t frames_ = 0;
  SharedFile file_;
};

}  // namespace mdperf::md
