/// A CUDA program's kernels and copies. The driver opens the library that CUDA_INJECTION64_PATH
/// names when the program first uses it, so a program without CUDA never loads CUPTI.
#pragma once

#include "core/recording/rank_record.hpp"

namespace mdperf::preload {

/// Forgets what the devices have done so far. Call it just before the ranges start over.
void start_gpus();

void stop_gpus(RankRecord& record);

}  // namespace mdperf::preload
