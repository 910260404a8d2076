#include "cli/command.hpp"

namespace mdperf::cli {

Command compare_command() { return {"compare", ""}; }

}  // namespace mdperf::cli
