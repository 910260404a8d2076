#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "tests/cli/shell.hpp"

namespace mdperf::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class CompareCommand : public Shell {
 protected:
  /// A real log with a table of our own: 101 steps, of which Force takes what PME leaves.
  void write_log(const std::string& name, double step_ms, double pme_ms) const {
    const std::string log = read_small_file(fixture("gromacs/shared-pme.log"));
    const auto row = [](const char* timer, double ms) {
      return fmt::format(" {:<22} {:>4} {:>4} {:>10} {:>11.3f} {:>14.3f} {:>5.1f}\n", timer, 2, 1,
                         101, 0.101 * ms, ms, 1.0);
    };
    const std::string rule = std::string(80, '-') + "\n";
    const double seconds = 0.101 * step_ms;
    write_file(folder.path(name),
               log.substr(0, log.rfind(" Domain decomp. ")) + row("Force", step_ms - pme_ms) +
                   row("PME mesh", pme_ms) + rule +
                   fmt::format(" Total {:49.3f} {:14.3f} 100.0\n", seconds, step_ms) + rule +
                   " Breakdown of PME mesh activities\n" + rule + row("PME spread", 0.4 * pme_ms) +
                   row("PME gather", 0.2 * pme_ms) + row("PME 3D-FFT", 0.4 * pme_ms) + rule +
                   fmt::format("\n               Core t (s)   Wall t (s)        (%)\n"
                               "       Time: {:12.3f} {:12.3f}        200.0\n"
                               "                 (ns/day)    (hour/ns)\n"
                               "Performance: {:12.3f} {:12.3f}\n",
                               2 * seconds, seconds, 172.8 / step_ms, step_ms / 7.2));
  }

  static void expect_fits_a_terminal(const std::string& text) {
    for (const auto line : split(text, '\n')) EXPECT_LE(line.size(), 100) << line;
  }
};

TEST_F(CompareCommand, PutsPhasesSideBySideAndNamesPmeAsTheLimit) {
  write_log("before.log", 120, 30);
  write_log("after.log", 200, 110);
  const Outcome text = run("mdperf compare before.log after.log");
  EXPECT_THAT(text.out, ContainsRegex("ms/step +#1 before +#2 after"));
  EXPECT_THAT(text.out, ContainsRegex("nonbonded +90.0 +75% +90.0 +45%"));
  EXPECT_THAT(text.out, ContainsRegex("pme_fft +12.0 +10% +44.0 +22%"));
  EXPECT_THAT(text.out, ContainsRegex("total +120 +100% +200 +100%"));
  EXPECT_THAT(text.out, HasSubstr("1.67 times as slow as #1: PME +80 ms. Limited by PME, at 55%"));
  expect_fits_a_terminal(text.out);

  const auto runs = run("mdperf compare before.log after.log --baseline 2 --json").json()["runs"];
  EXPECT_EQ(runs[0]["limit"]["phase"], "nonbonded");
  EXPECT_NEAR(runs[0]["speedup"].get<double>(), 200.0 / 120, 1e-6);
}

TEST_F(CompareCommand, GivesFailedInputsARowWithTheirReasonAndNoFigure) {
  const std::string files = " good.log cut.log no-decomposition.log absent.log";
  const Outcome text =
      run("cp $FIXTURES/gromacs/one-rank.log good.log && head -n 150 good.log >cut.log && "
          "cp $FIXTURES/gromacs/no-decomposition.log . && mdperf compare" +
          files);
  EXPECT_EQ(text.status, 0) << text.errors;
  EXPECT_THAT(text.out, ContainsRegex("1  good "));
  EXPECT_THAT(text.out, ContainsRegex("cut +failed: "));
  EXPECT_THAT(text.out, ContainsRegex("no-decomposition +failed: .*prime"));
  EXPECT_THAT(text.out, ContainsRegex("absent +failed: .*No such file"));
  const auto json = run("mdperf compare --json" + files).json();
  EXPECT_EQ(json["runs"].size(), 1);
  EXPECT_TRUE(json["runs"][0]["speedup"].is_null());
  EXPECT_EQ(json["failures"].size(), 3);
  EXPECT_EQ(run("mdperf compare cut.log absent.log").status, 1);
}

TEST_F(CompareCommand, FitsTwoHundredRunsWithLongNamesOnATerminal) {
  const Outcome text =
      run("mkdir all && for i in $(seq 200); do cp $FIXTURES/gromacs/pme-ranks.log "
          "all/a-very-long-name-that-says-nothing-but-goes-on-and-on-$i.log; done; mdperf compare "
          "all/*");
  EXPECT_THAT(text.out, ContainsRegex(" 200  a-very"));
  expect_fits_a_terminal(text.out);
}

TEST_F(CompareCommand, WritesItsFilesButNeverOverAnInput) {
  const std::string compare = "mdperf compare 256000-1x1.json 256000-2x1.json ";
  EXPECT_EQ(run("cp $FIXTURES/melt/* . && " + compare + "--csv a.csv --extrap a.txt").status, 0);
  EXPECT_THAT(run("cat a.csv").out, HasSubstr("2,256000-2x1,256000-2x1.json,mdperf-md,"));
  EXPECT_THAT(run("cat a.txt").out, HasSubstr("PARAMETER cores\nPOINTS (1) (2)\n"));
  EXPECT_EQ(run(compare + "--csv 256000-2x1.json").status, 2);
  EXPECT_EQ(run(compare + "--csv b --extrap ./b").status, 2);
  EXPECT_EQ(run(compare + "--baseline 3").status, 2);
}

}  // namespace
}  // namespace mdperf::testing
