#include <fmt/format.h>

#include <filesystem>
#include <memory>

#include "cli/inputs.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "model/explain.hpp"
#include "model/predict.hpp"
#include "reports/json/results.hpp"
#include "reports/svg/roofline_chart.hpp"
#include "reports/text/printers.hpp"

namespace mdperf::cli {
namespace {

struct RooflineArguments {
  Inputs inputs;
  std::optional<std::string> output;
};

void run_roofline(const RooflineArguments& given) {
  if (given.output) {
    const std::string extension =
        lower_case(std::filesystem::path(*given.output).extension().string());
    if (extension == ".png" || extension == ".pdf") {
      throw UsageError("the roofline is written as SVG; rsvg-convert turns that into PNG or PDF");
    }
    given.inputs.check_output(*given.output);
  }
  const std::vector<Profile> runs = given.inputs.runs(Blocks::last);
  const Profile& run = runs[main_run(runs)];
  const Roofline roofline = roofline_of(run, given.inputs.machine());
  if (given.output) write_file(*given.output, roofline_svg(roofline));
  fmt::print("{}", given.inputs.json ? roofline_json(roofline) : roofline_text(roofline));
  if (runs.size() > 1)
    print_warnings({"A roofline shows one run, and this is " + run.file + ", the largest."});
}

}  // namespace

Command roofline_command() {
  const auto given = std::make_shared<RooflineArguments>();
  return {
      "roofline", "Place each phase under the machine's roofs",
      given->inputs.options({{"-o,--output", "Draw it in this SVG file", &given->output, "FILE"}}),
      [given] { run_roofline(*given); }};
}

}  // namespace mdperf::cli
