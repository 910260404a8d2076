#include "importers/tables/measurements.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "importers/tables/sheet.hpp"

namespace mdperf::importers::tables {
namespace {

// clang-format off
enum Index : std::size_t { code, system, atoms, timestep, cutoff, electrostatics, machine, nodes,
                           ranks, threads, gpus, gpu_comm, rate, kw };

Columns columns() {
  static const std::vector<Column> all{
      {"code", {"engine", "software", "program", "mdcode", "mdengine"}},
      {"system", {"workload", "benchmark", "systemname"}},
      {"atoms", {"atoms", "natoms", "numatoms", "numberofatoms", "noofatoms", "atomcount",
                 "particles"},
       Holds::count, true, 1, 1e13, "", {{"k", 1e3}, {"m", 1e6}, {"million", 1e6}, {"g", 1e9}}},
      {"timestep_fs", {"timestep", "dt"}, Holds::real, true, 0.05, 100,
       "the unit is femtoseconds, so 0.002 ps is 2", {{"fs", 1}, {"ps", 1e3}}},
      {"cutoff_nm", {"cutoff", "rcut"}, Holds::real, false, 0.1, 4,
       "the unit is nanometres, so 12 \u00c5 is 1.2",
       {{"nm", 1}, {"a", 0.1}, {"\u00c5", 0.1}, {"\u212b", 0.1}, {"\xc5", 0.1}, {"angstrom", 0.1}}},
      {"electrostatics", {"coulombtype"}},
      {"machine", {"cluster", "computer", "hardware"}, Holds::text, true},
      {"nodes", {"nnodes", "numnodes", "numberofnodes", "nodecount"}, Holds::count},
      {"ranks", {"mpiranks", "nranks", "numberofranks"}, Holds::count},
      {"threads", {"threadsperrank", "ompthreads", "openmpthreads", "nthreads", "numberofthreads"},
       Holds::count, false, 1, 1e5},
      {"gpus", {"ngpus", "numgpus", "numberofgpus", "gpucount", "totalgpus"}, Holds::count, false, 0},
      {"gpu_comm", {"gpucommunication"}},
      {"ns_per_day", {"", "performance", "perf", "throughput", "speed", "rate"}, Holds::real, true,
       1e-6, 1e7, "the unit is nanoseconds a day",
       {{"nsday", 1}, {"nsperday", 1}, {"nsd", 1}, {"usday", 1e3}, {"usperday", 1e3},
        {"\u00b5sday", 1e3}, {"\u03bcsday", 1e3}}, true},
      {"kw", {"", "power"}, Holds::real, false, 1e-3, 1e5, "the unit is kilowatts",
       {{"kw", 1}, {"w", 1e-3}, {"watts", 1e-3}}, true}};
  return all;
}
// clang-format on

std::optional<GpuComm> gpu_comm_of(const std::optional<std::string>& text) {
  if (!text || key_of(*text) == "none") return std::nullopt;
  if (const auto known = from_name<GpuComm>(key_of(*text))) return known;
  throw InputError(fmt::format("gpu_comm = \"{}\" is neither direct nor staged", *text));
}

Energy energy_of(double kilowatts, const Profile& run) {
  // A node of eight of the largest GPUs draws about 15 kW.
  constexpr double most_per_node = 30;
  constexpr double most_per_gpu = 3;
  if (kilowatts > most_per_node * run.layout.nodes.value_or(1) &&
      kilowatts > most_per_gpu * run.layout.gpus.value_or(0)) {
    throw InputError(fmt::format("kw = {} is too much for {}; the unit is kilowatts, not watts",
                                 format_number(kilowatts),
                                 format_count(run.layout.nodes.value_or(1), "node")));
  }
  return {.joules = 1e3 * kilowatts * run.seconds, .source = "the table's kw"};
}

/// Without the full stop that may follow a typed word.
std::string keyword(std::string_view text) {
  return lower_case(text.substr(0, text.find_last_not_of('.') + 1));
}

Profile to_run(const Values& row) {
  Profile run;
  run.code = row.texts[code] ? keyword(*row.texts[code]) : unknown_code;
  run.workload.name = row.texts[system];
  run.workload.atoms = row.count<std::int64_t>(atoms);
  run.workload.timestep = *row.numbers[timestep] / 1e15;
  if (row.numbers[cutoff]) run.workload.cutoff = *row.numbers[cutoff] / 1e9;
  if (row.texts[electrostatics]) run.workload.electrostatics = keyword(*row.texts[electrostatics]);
  run.host.machine = row.texts[machine];
  run.layout = {.nodes = row.count(nodes),
                .ranks = row.count(ranks),
                .threads = row.count(threads),
                .gpus = row.count(gpus),
                .gpu_comm = gpu_comm_of(row.texts[gpu_comm])};
  run.steps = 1;
  run.seconds = ns_per_day(*run.workload.timestep, 1) / *row.numbers[rate];
  if (row.numbers[kw]) run.energy = energy_of(*row.numbers[kw], run);
  if (*run.workload.atoms < 1000) {
    run.warnings.push_back(fmt::format("atoms = \"{0}\" is read as {1}; for thousands, write {1}k.",
                                       *row.texts[atoms], *run.workload.atoms));
  }
  return run;
}

}  // namespace

bool is_measurements_header(std::string_view line) {
  Cells header = header_with(line, "atom");
  if (header.empty()) header = header_with(line, "day");
  if (header.empty()) return false;
  const Places places = find_columns(columns(), header);
  int known = 0;
  int required = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    known += places[i] ? 1 : 0;
    required += places[i] && columns()[i].required ? 1 : 0;
  }
  return required >= 2 || (required == 1 && known >= 3);
}

ImportedFile read_measurements(LineReader& lines) { return read_sheet(lines, columns(), to_run); }

}  // namespace mdperf::importers::tables
