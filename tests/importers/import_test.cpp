#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>

#include "core/error.hpp"
#include "core/profile_file.hpp"
#include "core/text.hpp"
#include "tests/importers/logs.hpp"

namespace mdperf::testing {
namespace {

using ::testing::HasSubstr;
using namespace std::string_literals;

std::string as_json(const std::string& text) { return format_profile(import_text(text).back()); }

TEST(Import, ReadsAProfileWithOrWithoutAByteOrderMark) {
  const std::string json = as_json(log_text("pme-ranks.log"));
  EXPECT_EQ(as_json(json), json);
  EXPECT_EQ(as_json("\xef\xbb\xbf\n" + json), json);
}

TEST(Import, SaysWhatAnUnreadableFileIs) {
  EXPECT_THAT(refusal(" \n"), HasSubstr("md.log: is empty"));
  EXPECT_THAT(refusal("\x1f\x8b\x07 is no deflate stream"), HasSubstr("damaged gzip"));
  EXPECT_THAT(refusal("PK\x03\x04"), HasSubstr("save the sheet as CSV"));
  EXPECT_THAT(refusal("# OSU MPI Latency Test v5.6.3\n"), HasSubstr("machine import"));
  EXPECT_THAT(refusal("\0\0\0\x0fVERSION"s), HasSubstr("binary"));
  EXPECT_THAT(refusal("name = \"x\"\n[cpu]\ncores = 4\n"), HasSubstr("machine file"));
  EXPECT_THAT(refusal("{\"a\": 1}"), HasSubstr("not a kind of file"));
  EXPECT_THAT(refusal("hello\n"), HasSubstr("not a kind of file"));
  EXPECT_THAT(message_of<InputError>([] { import_runs("absent.log"); }), HasSubstr("absent.log"));
}

TEST(Import, ReadsAPipeAndKeepsItsPathAsGiven) {
  const std::string log = log_text("one-rank.log");
  const std::string tail = log.substr(log.find("R E A L"));  // Fits the smallest pipe buffer.
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  ASSERT_EQ(::write(ends[1], tail.data(), tail.size()), std::ssize(tail));
  ::close(ends[1]);
  const std::string path = "/dev/fd/" + std::to_string(ends[0]);
  const Profile run = import_runs(path).back();
  ::close(ends[0]);
  EXPECT_EQ(run.steps, 101);
  EXPECT_EQ(run.file, path);
}

TEST(Import, LineEndingsAndVeryLongLinesChangeNothing) {
  const std::string log = log_text("pme-ranks.log");
  std::string windows;
  for (const std::string_view line : split(log, '\n')) windows += std::string(line) + "\r\n";
  EXPECT_EQ(as_json(windows), as_json(log));
  EXPECT_EQ(as_json(std::string(3 * 65536 - 12'000, 'x') + "\n" + log), as_json("\n" + log));
}

TEST(Import, TakesAJobsOutputForItsLogThoughItQueriedTheGpuFirst) {
  const std::string query =
      "timestamp, power.draw [W]\n"
      "2024/05/01 10:00:00.000, 60.5 W\n2024/05/01 10:00:02.000, 60.5 W\n";
  EXPECT_EQ(import_text(query + log_text("pme-ranks.log")).back().code, "gromacs");
  EXPECT_NEAR(import_text(query).back().energy->joules, 121, 1e-6);
}

class DamagedLog : public ::testing::TestWithParam<const char*> {
 protected:
  /// The last run, unless the text was refused.
  std::optional<Profile> expect_valid_or_refused(const std::string& text) {
    std::vector<Profile> runs;
    try {
      runs = import_runs(folder_.write("md.log", text));
    } catch (const InputError&) {
      return std::nullopt;
    }
    for (const Profile& run : runs) {
      EXPECT_NO_THROW(parse_profile(format_profile(run), "")) << text;
      if (run.regions.empty()) continue;
      EXPECT_NEAR(total_seconds(run, Resource::pp) / run.seconds, 1, 1e-9);
    }
    return runs.back();
  }

  const std::string log_ = log_text(GetParam());

 private:
  ScratchFolder folder_;
};

TEST_P(DamagedLog, CutAnywhereGivesTheRightTimeOrNone) {
  const Profile whole = import_text(log_).back();
  for (std::size_t size = 0; size < log_.size(); size += size + 500 < log_.size() ? 97 : 1) {
    if (const auto run = expect_valid_or_refused(log_.substr(0, size))) {
      EXPECT_EQ(run->seconds, whole.seconds) << size;
      EXPECT_EQ(run->steps, whole.steps) << size;
    }
  }
}

TEST_P(DamagedLog, ADroppedOrDoubledLineGivesTheRightTimeOrNone) {
  const Profile whole = import_text(log_).back();
  for (const std::string_view line : split(log_, '\n')) {
    if (line.empty()) continue;
    const auto start = static_cast<std::size_t>(line.data() - log_.data());
    for (const std::string& text : {std::string(log_).erase(start, line.size()),
                                    std::string(log_).insert(start, std::string(line) + "\n")}) {
      if (const auto run = expect_valid_or_refused(text)) {
        EXPECT_EQ(run->seconds, whole.seconds) << line;
        EXPECT_EQ(run->steps, whole.steps) << line;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Gromacs, DamagedLog,
                         ::testing::Values("pme-ranks.log", "restart.log", "open-ended-reset.log"));

}  // namespace
}  // namespace mdperf::testing
