#include "core/text.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <future>
#include <limits>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/units.hpp"
#include "tests/support/files.hpp"

namespace mdperf {
namespace {

using ::testing::HasSubstr;
using testing::message_of;
using enum Dimension;

TEST(Quantities, AreReadAsDatasheetsWriteThem) {
  EXPECT_DOUBLE_EQ(parse_quantity("3.35 TB/s", bandwidth), 3.35e12);
  EXPECT_DOUBLE_EQ(parse_quantity("200 Gb/s", bandwidth), 25e9);
  EXPECT_DOUBLE_EQ(parse_quantity("100Gbps", bandwidth), 12.5e9);
  EXPECT_DOUBLE_EQ(parse_quantity("1 GiB/s", bandwidth), 1073741824);
  EXPECT_DOUBLE_EQ(parse_quantity("67 TFLOPS", flop_rate), 67e12);
  EXPECT_DOUBLE_EQ(parse_quantity("2 EFLOP/s", flop_rate), 2e18);
  EXPECT_DOUBLE_EQ(parse_quantity("1.5 \u00b5s", time), 1.5e-6);
  EXPECT_DOUBLE_EQ(parse_quantity(" 2.25\u00a0ghz ", frequency), 2.25e9);
  EXPECT_DOUBLE_EQ(parse_quantity("1e-6 s", time), 1e-6);
}

TEST(Quantities, ThatCouldMeanTwoThingsAreRefused) {
  const auto fault = [](const char* text) {
    return message_of<InputError>([&] { parse_quantity(text, bandwidth); });
  };
  EXPECT_EQ(fault("3350"), "needs a unit, such as \"3350 GB/s\"");
  EXPECT_THAT(fault("100 gb/s"), HasSubstr("bytes or bits"));
  EXPECT_THAT(fault("3,350 GB/s"), HasSubstr("comma"));
  EXPECT_THAT(fault("3 GHz"), HasSubstr("GB/s"));
  EXPECT_THAT(fault("-1 GB/s"), HasSubstr("greater than zero"));
  EXPECT_THAT(fault("nan GB/s"), HasSubstr("number"));
  EXPECT_THAT(fault("1e300 GB/s"), HasSubstr("out of range"));
}

TEST(Quantities, PrintWithThePrefixThatSuitsThem) {
  EXPECT_EQ(format_quantity(3.35e12, bandwidth), "3.35 TB/s");
  EXPECT_EQ(format_quantity(0.00099996, time), "1 ms");
  EXPECT_EQ(format_quantity(32768, size), "32 KiB");
  EXPECT_EQ(format_count(1403180, "atom"), "1,403,180 atoms");
  EXPECT_EQ(format_percent(0.0324), "3.2%");
  EXPECT_EQ(format_percent(0.1346), "13%");
  EXPECT_EQ(format_number(std::numeric_limits<double>::infinity()), "inf");
}

TEST(Counts, TakeSuffixesButNoFractions) {
  EXPECT_EQ(parse_count("32k"), 32000);
  EXPECT_EQ(parse_count("1.4M"), 1400000);
  EXPECT_EQ(parse_count("3e9"), 3000000000);
  EXPECT_THROW(parse_count("2.5"), InputError);
  EXPECT_THROW(parse_count("0"), InputError);
}

TEST(Text, ACommandIsQuotedOnlyWhereAShellNeedsIt) {
  EXPECT_EQ(as_typed({"md", "-o", "r f.json", "", "it's"}), R"(md -o 'r f.json' '' 'it'\''s')");
}

TEST(Text, FromInputsCannotControlATerminal) {
  EXPECT_EQ(printable("a\033[2Jb\n"), "a?[2Jb ");
  EXPECT_EQ(printable("P\u00e1ll \xff\xc2\x9b"), "P\u00e1ll ???");
}

TEST(Files, AreReplacedWholeAndThroughLinks) {
  const testing::ScratchFolder folder;
  const std::string target = folder.write("run.json", "old");
  std::filesystem::create_symlink(target, folder.path("latest"));
  write_file(folder.path("latest"), "new");
  EXPECT_EQ(read_small_file(target), "new");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST(Files, ThatAreWrittenToOneFolderAtOnceKeepTheirOwnContents) {
  const testing::ScratchFolder folder;
  const auto write_often = [&](const std::string& name) {
    for (int round = 0; round < 20; ++round) {
      write_file(folder.path(name), name);
      EXPECT_EQ(read_small_file(folder.path(name)), name);
    }
  };
  auto other = std::async(std::launch::async, write_often, "a.json");
  write_often("b.json");
  other.get();
}

TEST(Files, ThatFailWhileBeingReadDoNotPassForShortOnes) {
  // It opens, but nothing is mapped at address 0.
  EXPECT_THROW(read_small_file("/proc/self/mem"), InputError);
}

TEST(Files, ThatCannotBeWrittenNameTheCause) {
  const testing::ScratchFolder folder;
  EXPECT_THAT(message_of<RunError>([&] { require_writable(folder.path("absent/run.json")); }),
              HasSubstr("No such file"));
  EXPECT_THAT(message_of<RunError>([&] { require_writable(folder.path()); }),
              HasSubstr("directory"));
  EXPECT_THAT(message_of<RunError>([] { write_file("/dev/full", "x"); }), HasSubstr("No space"));
}

}  // namespace
}  // namespace mdperf
