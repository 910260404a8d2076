#pragma once

#include <string>
#include <vector>

namespace mdperf {

/// For each path, the first few of its words that tell it from the others: "2nodes" and "4nodes"
/// for "runs/md_2nodes_0412.log" and "runs/md_4nodes_0413.log".
std::vector<std::string> distinguishing_labels(const std::vector<std::string>& paths);

}  // namespace mdperf
