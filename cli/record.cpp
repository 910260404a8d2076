#include "cli/command.hpp"

namespace mdperf::cli {

Command record_command() { return {"record", ""}; }

}  // namespace mdperf::cli
