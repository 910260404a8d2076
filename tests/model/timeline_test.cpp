#include "model/timeline.hpp"

#include <gmock/gmock.h>

#include <tuple>

namespace mdperf {
namespace {

using enum Phase;
using ::testing::ElementsAre;

/// Phase, start and end.
using Stretch = std::tuple<Phase, double, double>;

PhaseResult timed(Phase phase, Resource resource, double busy, double exposed) {
  return {phase, resource, Bound::unknown, busy, exposed};
}

std::vector<Stretch> stretches(const Timeline& timeline, Lane lane) {
  std::vector<Stretch> all;
  for (const TimelineSpan& span : timeline.spans) {
    if (span.lane == lane) all.emplace_back(span.phase, span.start, span.start + span.seconds);
  }
  return all;
}

TEST(Timeline, PmeRanksStartAfterRepartitioningAndRunBesideTheParticleRanks) {
  const Timeline step = timeline_of(Explanation{
      .seconds = 12,
      .phases = {timed(nonbonded, Resource::pp, 5, 5), timed(wait, Resource::pp, 3, 3),
                 timed(integrate, Resource::pp, 2, 2), timed(halo, Resource::pp, 1, 1),
                 timed(migrate, Resource::pp, 1, 1), timed(pme_fft, Resource::pme, 6, 0),
                 timed(pme_spread, Resource::pme, 3, 0)}});
  EXPECT_THAT(stretches(step, Lane::cpu),
              ElementsAre(Stretch{migrate, 0, 1}, Stretch{nonbonded, 2, 7}, Stretch{wait, 7, 10},
                          Stretch{integrate, 10, 12}));
  EXPECT_THAT(stretches(step, Lane::network), ElementsAre(Stretch{halo, 1, 2}));
  EXPECT_THAT(stretches(step, Lane::pme_ranks),
              ElementsAre(Stretch{pme_spread, 1, 4}, Stretch{pme_fft, 4, 10}));
}

TEST(Timeline, HiddenWorkFillsTheGapsOfItsLaneAndEndsWithinTheStep) {
  const Timeline step = timeline_of(Estimate{
      .seconds = 10,
      .phases = {timed(search, Resource::pp, 2, 2), timed(launch, Resource::pp, 3, 1),
                 timed(nonbonded, Resource::gpu, 5, 5), timed(pme_fft, Resource::gpu, 4, 0),
                 timed(integrate, Resource::pp, 2, 2)}});
  EXPECT_TRUE(step.is_predicted);
  EXPECT_THAT(stretches(step, Lane::cpu),
              ElementsAre(Stretch{search, 0, 2}, Stretch{launch, 2, 3}, Stretch{launch, 3, 5},
                          Stretch{integrate, 8, 10}));
  EXPECT_THAT(
      stretches(step, Lane::gpu),
      ElementsAre(Stretch{pme_fft, 1, 3}, Stretch{nonbonded, 3, 8}, Stretch{pme_fft, 8, 10}));
}

TEST(Timeline, KernelsThatRanSideBySideKeepTheirLengths) {
  const Timeline step = timeline_of(
      Explanation{.seconds = 4,
                  .phases = {timed(wait, Resource::pp, 4, 4), timed(nonbonded, Resource::gpu, 3, 0),
                             timed(pme_fft, Resource::gpu, 2, 0)}});
  EXPECT_THAT(stretches(step, Lane::gpu),
              ElementsAre(Stretch{nonbonded, 0, 3}, Stretch{pme_fft, 3, 5}));
}

TEST(Timeline, ARunWithoutStepsOrPhasesHasNone) {
  const std::vector phases{timed(nonbonded, Resource::pp, 1, 1)};
  EXPECT_TRUE(
      timeline_of(Explanation{.per_step = false, .seconds = 1, .phases = phases}).spans.empty());
  EXPECT_TRUE(timeline_of(Explanation{.seconds = 1, .phases = {timed(other, Resource::pp, 1, 1)}})
                  .spans.empty());
}

}  // namespace
}  // namespace mdperf
