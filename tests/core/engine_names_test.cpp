#include "core/engine_names.hpp"

#include <gtest/gtest.h>

namespace mdperf {
namespace {

TEST(ShortKernelName, LeavesWhatIsNoSignatureAsItIs) {
  for (const char* name : {"$(date)", "a$(date)", "</script><b>", "x<b>y</b>", "<img src=x>",
                           "=1+1", "other kernels", "[CUDA memcpy HtoD]", ""}) {
    EXPECT_EQ(short_kernel_name(name), name);
  }
}

TEST(ShortKernelName, ShortensASignatureHoweverAProfilerPrintsIt) {
  for (const char* name :
       {"scale", "scale(float*)", "void md::scale<float, 4>(float*) [clone .kd]",
        "(anonymous namespace)::scale(float*)", "void <unnamed>::scale<(int)4>(float *)",
        "unnamed>::scale(float *)", "void scale<main::{lambda(int)#1}, std::arr...",
        "typeinfo name for md::scale<true>"}) {
    EXPECT_EQ(short_kernel_name(name), "scale") << name;
  }
}

}  // namespace
}  // namespace mdperf
