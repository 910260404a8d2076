// The mini-app's profiles from an H100.
#include <gmock/gmock.h>

#include "core/files.hpp"
#include "core/profile_file.hpp"
#include "model/explain.hpp"
#include "model/predict.hpp"
#include "tests/support/files.hpp"

namespace mdperf {
namespace {

Profile on_h100(const std::string& name) {
  return parse_profile(read_small_file(testing::fixture("h100/" + name + ".json")), name);
}

TEST(H100, TwoSizesPredictTheOthersWithinTenPercent) {
  for (const std::string workload : {"lj-", "water-"}) {
    const std::vector given{on_h100(workload + "32000"), on_h100(workload + "1000000")};
    for (const char* size : {"8000", "256000", "4000000", "8000000"}) {
      const Profile run = on_h100(workload + size);
      const double measured = run.seconds / static_cast<double>(*run.steps);
      const Estimate found = *predict(given, {.atoms = {*run.workload.atoms}}).points[0].estimate;
      EXPECT_NEAR(found.seconds / measured, 1, 0.1) << workload << size;
    }
  }
}

TEST(H100, ASmallSystemWaitsForLaunchesAndALargeOneForThePairKernel) {
  EXPECT_EQ(explain(on_h100("lj-8000"), {}).bound, Bound::latency);
  EXPECT_EQ(explain(on_h100("water-1000000"), {}).bound, Bound::compute);
}

TEST(H100, CountedFlopsOfThePairKernelAreThoseThatCuptiMeasured) {
  const Profile run = on_h100("lj-counters");
  const auto kernel = std::ranges::find(run.device->kernels, "pair_forces", &DeviceKernel::name);
  const auto region = std::ranges::find_if(run.regions, [](const RegionTiming& timing) {
    return timing.name == "pair forces" && timing.resource == Resource::gpu;
  });
  const double measured =
      *kernel->counters->fp32_flops / static_cast<double>(kernel->counters->launches);
  EXPECT_NEAR(region->work->flops / static_cast<double>(*run.steps) / measured, 1, 0.15);
}

}  // namespace
}  // namespace mdperf
