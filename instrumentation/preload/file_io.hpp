/// Time and bytes of POSIX and stdio calls on regular files.
#pragma once

#include "core/recording/rank_record.hpp"

namespace mdperf::preload {

/// Looks up what a signal handler may call, since it may not call dlsym.
void resolve_file_functions();

void start_file_io();
void stop_file_io(RankRecord& record);

}  // namespace mdperf::preload
