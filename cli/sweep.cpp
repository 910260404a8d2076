#include "cli/sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

#include "cli/command.hpp"
#include "cli/parsed_option.hpp"
#include "cli/plan_values.hpp"
#include "cli/value_list.hpp"
#include "core/backends.hpp"
#include "core/catalogue.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace mdperf::cli {
namespace {

struct SweepArguments {
  std::string workload, folder;
  std::optional<std::string> atoms, ranks, threads, backends, repeats, steps, launcher;
  std::optional<std::string> scheduler, machine, account, partition, walltime;
  std::vector<std::string> options;
};

constexpr std::int64_t most_sweep_runs = 10'000;

std::string known_word(const char* what, std::string_view word,
                       const std::vector<std::string>& known) {
  std::string lower = lower_case(trim(word));
  if (std::ranges::count(known, lower) > 0) return lower;
  throw UsageError(fmt::format("{} is {}, not \"{}\"", what, listed(known, "or"), word));
}

const char* backend_choices() {
  static const std::string choices = fmt::format("{}", fmt::join(backend_names(), "|"));
  return choices.c_str();
}

std::vector<std::int64_t> axis_values(const char* option, const std::string& list,
                                      std::int64_t most) {
  std::vector<std::int64_t> values = parse_value_list(option, list, 1);
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  if (values.back() <= most) return values;
  throw UsageError(fmt::format("{}: {} is over the limit of {}", option, values.back(), most));
}

std::vector<sweep::Point> points_of(const SweepArguments& given, std::int64_t repeats) {
  std::vector<std::optional<std::int64_t>> sizes{std::nullopt};
  if (given.atoms) {
    const auto values = axis_values("--atoms", *given.atoms, 1'000'000'000'000);
    sizes.assign(values.begin(), values.end());
  }
  const auto ranks = axis_values("--ranks", given.ranks.value_or("1"), 10'000'000);
  const auto threads = axis_values("--threads", given.threads.value_or("1"), 4096);
  std::vector<std::string> backends;
  const std::string backend_list = given.backends.value_or("cpu");
  for (const std::string_view word : split(backend_list, ',')) {
    const std::string name = known_word("--backend", word, backend_names());
    if (std::ranges::count(backends, name) == 0) backends.push_back(name);
  }
  if (std::ssize(sizes) * std::ssize(backends) * std::ssize(ranks) * std::ssize(threads) >
      most_sweep_runs / repeats) {
    throw UsageError(fmt::format("a sweep has at most {} runs; shorten the lists or --repeats",
                                 most_sweep_runs));
  }
  std::vector<sweep::Point> points;
  for (const auto& atoms : sizes) {
    for (const std::string& backend : backends) {
      for (const std::int64_t rank_count : ranks) {
        for (const std::int64_t each : threads) {
          points.push_back({atoms, backend, static_cast<int>(rank_count), static_cast<int>(each)});
        }
      }
    }
  }
  return points;
}

void check_passed_options(const std::vector<std::string>& options) {
  for (const std::string& word : options) {
    const std::string name = word.substr(0, word.find('='));
    for (const char* own : {"--atoms", "--threads", "--backend", "--steps", "-o", "--output"}) {
      if (name == own) throw UsageError(fmt::format("{} is the sweep's; give it before --", name));
    }
    if (name == "--restart" || name == "--help" || name == "-h") {
      throw UsageError(fmt::format("mdperf-md's {} has no place in a sweep", name));
    }
    if (printable(word) != word) throw UsageError("an option after -- has a control character");
  }
}

sweep::Sweep sweep_of(const SweepArguments& given) {
  if (given.folder.empty() || printable(given.folder) != given.folder) {
    throw UsageError("-o needs the name of a folder, without control characters");
  }
  check_passed_options(given.options);
  sweep::Sweep sweep{.workload = known_word("the workload", given.workload,
                                            {"lj", "water", "eam", "membrane", "slab"}),
                     .folder = given.folder,
                     .options = given.options};
  const std::int64_t repeats =
      given.repeats ? parse_value("--repeats", *given.repeats, 1) : sweep.repeats;
  sweep.points = points_of(given, repeats);
  sweep.repeats = static_cast<int>(repeats);
  if (given.steps) sweep.steps = parse_value("--steps", *given.steps, 1);
  const std::string launcher = given.launcher.value_or("");
  for (const std::string_view word : split(launcher, ' ')) {
    if (!word.empty()) sweep.launcher.emplace_back(word);
  }
  if (given.launcher && sweep.launcher.empty()) {
    throw UsageError("--launcher needs a command, such as srun");
  }
  return sweep;
}

plan::JobRequest sweep_job_request(const SweepArguments& given) {
  return {.scheduler = *parsed("--scheduler", given.scheduler, plan::parse_scheduler),
          .account = parsed("--account", given.account, plan::parse_queue_name),
          .partition = parsed("--partition", given.partition, plan::parse_queue_name),
          .wall_limit = parsed("--walltime", given.walltime, plan::parse_wall_time)};
}

void run_sweep(const SweepArguments& given) {
  const sweep::Sweep sweep = sweep_of(given);
  if (given.scheduler) {
    const plan::JobRequest request = sweep_job_request(given);
    if (!given.machine) {
      throw UsageError("--scheduler needs --machine, to know how many ranks a node holds");
    }
    write_jobs(sweep, request, load_machine(*given.machine));
  } else if (given.machine || given.account || given.partition || given.walltime) {
    throw UsageError("--machine, --account, --partition and --walltime need --scheduler");
  } else {
    run_here(sweep);
  }
}

}  // namespace

Command sweep_command() {
  const auto given = std::make_shared<SweepArguments>();
  return {"sweep",
          "Run the mini-app over sizes and layouts, or write the jobs. L is 1,2,4 or 1..64",
          {{"WORKLOAD", "What to simulate", &given->workload, "lj|water|eam|membrane|slab"},
           {"-o,--output", "The folder for the profiles; those already there are kept",
            &given->folder, "DIR"},
           {"--atoms", "System sizes; by default the workload's own", &given->atoms, "L"},
           {"--ranks", "Ranks in all; 1", &given->ranks, "L"},
           {"--threads", "Threads of each rank; 1", &given->threads, "L"},
           {"--backend", "One back end or several, with commas; cpu", &given->backends,
            backend_choices()},
           {"--repeats", "Runs at each point; 3", &given->repeats, "N"},
           {"--steps", "Timed steps of each run; 1000", &given->steps, "N"},
           {"--launcher", "What starts the ranks, before -n N: \"mpirun --map-by node\"",
            &given->launcher, "COMMAND"},
           {"--scheduler", "Write jobs for it, and run nothing", &given->scheduler, "slurm|pbs"},
           {"--machine", "The jobs' nodes: a catalogue name or a TOML file", &given->machine, "M"},
           {"--account", "The jobs' account", &given->account, "NAME"},
           {"--partition", "The jobs' partition or queue", &given->partition, "NAME"},
           {"--walltime", "Of each job; 1h", &given->walltime, "TIME"},
           {"OPTION", "After --, further options of mdperf-md", &given->options}},
          [given] { run_sweep(*given); }};
}

}  // namespace mdperf::cli
