/// A machine from the output of OSU, IMB, STREAM, BabelStream and ERT.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/machine.hpp"

namespace mdperf::importers::benchmarks {

/// Where the ranks of an MPI test were: in one node, or in several.
enum class Reach { node, network };
enum class Processor { cpu, gpu };

/// What the files cannot say.
struct Options {
  std::optional<std::string> name;
  std::optional<Machine> base;  ///< Gives every figure that the files do not.
  std::optional<Reach> link;
  std::optional<Processor> device;  ///< For a BabelStream run that does not name its own.
  std::optional<int> ranks;         ///< Of an OSU collective.
  std::optional<int> nodes;         ///< Of osu_mbw_mr, or of STREAM under MPI.
  std::optional<int> cores;         ///< In a node.
};

struct Imported {
  Machine machine;
  std::vector<std::string> warnings;
};

/// A bad file among several is named in the warnings and skipped. Throws InputError if no figure
/// comes of the files.
Imported import_machine(std::span<const std::string> files, const Options& options);

}  // namespace mdperf::importers::benchmarks
