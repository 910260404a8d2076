#include "instrumentation/roctx.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include "instrumentation/recording.hpp"
#include "instrumentation/region.hpp"

namespace mdperf {
namespace {

TEST(Roctx, GetsEachRegionAsANestedRangeFromTheFirstLibraryThatHasTheCalls) {
  EXPECT_FALSE(emit_roctx_ranges({"libabsent.so", "libm.so.6"}));
  const RegionLabel step("step", Phase::other);
  const RegionLabel pairs("pairs", Phase::nonbonded);
  ASSERT_TRUE(emit_roctx_ranges({"libabsent.so", MDPERF_ROCTX_STAND_IN}));
  start_recording();
  {
    const Region outer(step);
    const Region inner(pairs);
  }
  stop_recording();
  detail::roctx = {};
  void* const library = dlopen(MDPERF_ROCTX_STAND_IN, RTLD_NOW);
  EXPECT_STREQ(static_cast<const char*>(dlsym(library, "roctx_calls")), "(recording(step(pairs)))");
}

}  // namespace
}  // namespace mdperf
