/// Adds up the activities of one process, whichever timer saw them, in bounded memory.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "instrumentation/device/activity.hpp"
#include "instrumentation/device/occupancy.hpp"
#include "instrumentation/region.hpp"

namespace mdperf::detail {

/// A device region's label, or a program's NVTX range.
struct Launcher {
  std::string name;
  std::optional<std::string> parent;
  Phase phase = Phase::other;
  bool is_guess = false;  ///< Of the phase. What a kernel's own name tells then goes first.
  std::size_t index = 0;  ///< Among the labels.
};

class Ledger {
 public:
  explicit Ledger(WaitLog& waits) : waits_(waits) {}

  /// `launcher` may be null, and else must outlive the ledger. A kernel's name may be mangled.
  void add(int device, const Activity& activity, const Launcher* launcher);

  /// By device, without what only the timer knows: identity and dropped records. `work` goes by
  /// the launchers' indices.
  std::map<int, DeviceRecord> finish(const std::vector<Work>& work = {});

 private:
  struct KernelTally {
    DeviceKernel totals;
    Launcher itself;  ///< Stands in for the launcher of those that have none.
  };
  struct Charge {
    std::int64_t calls = 0;
    double seconds = 0;
  };
  struct Account {
    Occupancy occupancy;
    std::map<std::string, KernelTally, std::less<>> kernels;
    std::vector<DeviceCopies> copies;
    std::map<std::tuple<const Launcher*, Resource, Phase>, Charge> charges;
  };

  static KernelTally& tally_of(Account& account, std::string_view kernel);
  void settle(std::int64_t until);

  std::map<int, Account> accounts_;
  WaitLog& waits_;
};

/// Printable, of bounded length, and as it was if it is no C++ symbol.
std::string demangled(std::string_view symbol);

}  // namespace mdperf::detail
