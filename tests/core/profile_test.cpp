#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/profile_file.hpp"
#include "tests/support/files.hpp"

namespace mdperf {
namespace {

using ::testing::HasSubstr;

std::string version_1() { return read_small_file(testing::fixture("formats/profile-v1.json")); }

std::string fault_after(const std::string& from, const std::string& to) {
  std::string text = version_1();
  text.replace(text.find(from), from.size(), to);
  return testing::message_of<InputError>([&] { parse_profile(text, "run.json"); });
}

TEST(ProfileFile, OfVersionOneOpensWhole) {
  const Profile profile = parse_profile(version_1(), "run.json");
  EXPECT_EQ(profile.workload.atoms, 32000);
  EXPECT_EQ(profile.layout.grid, (Grid{2, 1, 1}));
  for (const std::string kind : {"", "-recording", "-gpu"}) {
    const std::string text =
        read_small_file(testing::fixture("formats/profile-v1" + kind + ".json"));
    const auto again = nlohmann::json::parse(format_profile(parse_profile(text, kind)));
    for (const auto& change : nlohmann::json::diff(nlohmann::json::parse(text), again)) {
      EXPECT_EQ(change["op"], "add") << kind << change;
    }
  }
}

TEST(ProfileFile, WritesWhatIsUnknownAsNull) {
  const std::string text = format_profile({.code = "other", .seconds = 1});
  EXPECT_THAT(text, HasSubstr("\"atoms\": null"));
  EXPECT_FALSE(parse_profile(text, "").layout.ranks);
}

TEST(ProfileFile, CountsAtomsBeyond32Bits) {
  const Profile profile{.workload = {.atoms = 2147483648}, .seconds = 1};
  EXPECT_EQ(parse_profile(format_profile(profile), "").workload.atoms, 2147483648);
}

TEST(ProfileFile, CutAnywhereIsRefusedAsDamaged) {
  const std::string text = version_1();
  for (std::size_t length = 0; length + 1 < text.size(); length += 7) {
    const auto read = [&] { parse_profile(text.substr(0, length), "run.json"); };
    ASSERT_THAT(testing::message_of<InputError>(read), HasSubstr("ends early")) << length;
  }
}

TEST(ProfileFile, WithABadValueNamesItsKey) {
  EXPECT_EQ(fault_after("32000", "-5"),
            "run.json: workload.atoms is -5; it must be a whole number, above 0");
  EXPECT_THAT(fault_after("\"ranks\": 2", "\"ranks\": \"two\""),
              HasSubstr("layout.ranks is \"two\""));
  EXPECT_THAT(fault_after("\"ranks\": 2", "\"ranks\": 3"), HasSubstr("2 domains for 3"));
  EXPECT_THAT(fault_after("\"nonbonded\"", "\"force\""), HasSubstr("].phase is \"force\""));
  EXPECT_THAT(fault_after("\"seconds\"", "\"second\""), HasSubstr("seconds is missing"));
  EXPECT_THAT(fault_after("\"mean\": 0", "\"mean\": 9"), HasSubstr("regions add up to"));
  EXPECT_THAT(fault_after("32000", "1e999"), HasSubstr("too large"));
}

TEST(ProfileFile, FromALaterReleaseAsksForAnUpgrade) {
  EXPECT_THAT(fault_after("\"format_version\": 1", "\"format_version\": 2"), HasSubstr("upgrade"));
}

}  // namespace
}  // namespace mdperf
