/// What benchmarks measured, before it is given a place in a machine, and the readers that find it.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "importers/benchmarks/import.hpp"

namespace mdperf::importers::benchmarks {

struct Credit {
  std::string tool;  ///< With its version.
  std::string file;
};

/// `stream` keeps many messages in flight; `pairs` does so between many pairs of ranks at once.
enum class Pattern { ping_pong, stream, pairs, allreduce, alltoall };
/// Whose memory the messages start and end in.
enum class Buffers { host, device, host_and_device, managed };

struct MessageTest {
  Credit credit;
  Pattern pattern = Pattern::ping_pong;
  Buffers buffers = Buffers::host;
  std::optional<int> ranks;
  /// By message size: the time of a collective, or of one message in one direction.
  std::map<double, double> seconds;

  /// Ignores a time that no machine could give, and a size that does not rise.
  void add(double bytes, double time) {
    const bool rises = seconds.empty() || bytes > seconds.rbegin()->first;
    if (rises && time > 1e-12 && time < 1e5 && bytes / time < 1e16) seconds[bytes] = time;
  }
};

inline bool is_collective(const MessageTest& test) { return test.pattern >= Pattern::allreduce; }

/// Up to this many bytes, the time of a message is its latency.
inline constexpr double small_message = 64;

struct RoofTest {
  Credit credit;
  std::string field;  ///< Of a machine's key: "memory_bandwidth", "fp64".
  double value = 0;
  std::optional<Processor> processor;
  bool is_openmp = false;  ///< Which mostly runs on the CPU, but can offload.
  std::string device;
  std::optional<int> threads;  ///< Over all ranks.
  int ranks = 1;
  std::optional<double> working_set;
};

struct Findings {
  std::vector<MessageTest> messages;
  std::vector<RoofTest> roofs;
  std::vector<std::string> remarks;  ///< What was seen and cannot be used; each continues "FILE: ".
};

/// Each picks its own tool's output out of a job's, and leaves `Credit::file` to the caller.
using Lines = std::span<const std::string>;
void read_osu(Lines lines, Findings& found);
void read_imb(Lines lines, Findings& found);
void read_stream(Lines lines, Findings& found);
void read_babelstream(Lines lines, Findings& found);

/// Throws InputError.
void read_ert(std::string_view json, Findings& found);

}  // namespace mdperf::importers::benchmarks
