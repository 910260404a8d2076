#include "reports/html/report.hpp"

#include <fmt/format.h>

#include <memory>

#include "cli/inputs.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "model/study.hpp"
#include "reports/json/results.hpp"

namespace mdperf::cli {
namespace {

struct ReportArguments {
  Inputs inputs;
  std::optional<std::string> output;
};

void run_report(const ReportArguments& given) {
  if (!given.output && !given.inputs.json)
    throw UsageError("name the report's file with -o report.html");
  if (given.output) given.inputs.check_output(*given.output);
  const Study study = make_study(given.inputs.runs(Blocks::last), given.inputs.machine());
  if (given.output) write_file(*given.output, report_html(study));
  fmt::print("{}",
             given.inputs.json ? study_json(study) : "Wrote " + printable(*given.output) + "\n");
  print_warnings(study.omissions);
}

}  // namespace

Command report_command() {
  const auto given = std::make_shared<ReportArguments>();
  return {
      "report", "Put the breakdown, roofline and predictions in one HTML file",
      given->inputs.options({{"-o,--output", "The HTML file to write", &given->output, "FILE"}}),
      [given] { run_report(*given); }};
}

}  // namespace mdperf::cli
