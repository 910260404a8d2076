#include <fmt/format.h>

#include "core/files.hpp"
#include "core/profile_file.hpp"
#include "miniapp/app/benchmark_run.hpp"
#include "miniapp/app/summary.hpp"
#include "miniapp/parallel_main.hpp"

int main(int argc, char** argv) {
  using namespace mdperf;
  return md::parallel_main("mdperf-md", [&](const md::Communicator& ranks) {
    const auto options = md::parse_options(argc, argv, ranks.rank() == 0);
    if (!options) return;
    const std::optional<md::Benchmark> run = md::run_benchmark(*options, ranks);
    ranks.together([&] {
      if (!run) return;
      fmt::print("{}", md::format_summary(run->profile));
      std::fflush(stdout);
      if (run->refusal) fmt::print(stderr, "note: {}\n", *run->refusal);
      for (const std::string& warning : run->profile.warnings) {
        fmt::print(stderr, "warning: {}\n", warning);
      }
      if (options->output) write_file(*options->output, format_profile(run->profile));
    });
  });
}
