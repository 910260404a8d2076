#include "importers/gromacs/phases.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>

#include "importers/fields.hpp"

namespace mdperf::importers::gromacs {
namespace {

using enum Phase;

/// A row belongs to the first rule that has a prefix of its name.
struct Rule {
  Phase phase;
  std::initializer_list<std::string_view> prefixes;
};

bool starts_with_any(std::string_view row, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return row.starts_with(prefix); });
}

Phase look_up(std::string_view row, std::initializer_list<Rule> rules) {
  for (const Rule& rule : rules) {
    if (starts_with_any(row, rule.prefixes)) return rule.phase;
  }
  return other;
}

}  // namespace

Phase timer_phase(std::string_view row, bool offloaded) {
  if (row == "Force") return offloaded ? bonded : nonbonded;
  return look_up(row, {{nonbonded, {"NB X/F buffer ops", "Born radii"}},
                       {search, {"Neighbor search"}},
                       {migrate, {"Domain decomp"}},
                       {collective, {"DD comm.", "Comm. energies", "Inter-sim. signal"}},
                       {halo, {"Comm. coord", "Wait + Comm. F"}},
                       {pme_comm, {"Send X to PME", "PME redist", "PME 3D-FFT Comm", "PME Halo"}},
                       {pme_spread, {"PME spread", "PME mesh"}},
                       {pme_fft, {"PME 3D-FFT"}},
                       {pme_solve, {"PME solve"}},
                       {pme_gather, {"PME gather", "Reduce GPU PME F"}},
                       {wait, {"Wait ", "PME wait for PP"}},
                       {launch, {"Launch ", "PME GPU mesh", "MD Graph"}},
                       {integrate, {"Update", "Kinetic energy"}},
                       {constraints, {"Constraints", "GPU constr. setup", "Vsite "}},
                       {output, {"Write traj", "IMD"}}});
}

Phase gpu_phase(std::string_view row) {
  if (row.ends_with("H2D") || row.ends_with("D2H")) return transfer;
  // Early versions leave out "PME".
  return look_up(row, {{nonbonded, {"Nonbonded"}},
                       {search, {"Pruning", "Dynamic pruning"}},
                       {pme_spread, {"PME spline", "PME spread", "Spline", "Spread"}},
                       {pme_fft, {"PME 3D-FFT", "FFT"}},
                       {pme_solve, {"PME solve", "Solve"}},
                       {pme_gather, {"PME gather", "Gather"}}});
}

std::optional<Subcounter> subcounter(std::string_view row) {
  if (row.starts_with("DD ")) return Subcounter{"Domain decomp.", migrate};
  if (row.starts_with("NS ")) return Subcounter{"Neighbor search", search};
  if (row.starts_with("Graph wait")) return Subcounter{"MD Graph", wait};
  if (row.starts_with("Graph ")) return Subcounter{"MD Graph", launch};
  if (row.starts_with("Constraints Comm")) return Subcounter{"Constraints", halo};
  if (starts_with_any(row, {"NB X buffer ops", "NB F buffer ops"})) {
    return Subcounter{"NB X/F buffer ops.", nonbonded};
  }
  if (starts_with_any(row, {"Bonded", "Restraints F", "Listed "})) {
    return Subcounter{"Force", bonded};
  }
  if (row.ends_with(" pruning")) return Subcounter{"Force", search};
  if (starts_with_any(row, {"Nonbonded", "NB F", "Ewald F correction"})) {
    return Subcounter{"Force", nonbonded};
  }
  return std::nullopt;
}

Phase operation_phase(std::string_view row) {
  const Phase phase = look_up(
      row, {{search, {"Pair Search", "NS-Pairs", "Shift-X"}},
            // The last six are the group scheme's kernels in 4.5.
            {nonbonded,
             {"NxN ", "NB ", "All-vs-All", "Born ", "Free energy", "Outer nonbonded", "LJ", "Coul",
              "RF Coul", "VdW", "Buck", "GB Coul"}},
            {pme_spread, {"Calc Weights", "Spread Q"}},
            {pme_fft, {"3D-FFT"}},
            {pme_solve, {"Solve PME", "Convolution"}},
            {pme_gather, {"Gather F"}},
            {migrate, {"Reset In Box", "CG-CoM"}},
            {integrate, {"Update", "Ext.ens.", "Stop-CM", "P-Coupling", "Calc-Ekin", "Virial"}},
            {constraints, {"Lincs", "Shake", "Settle", "Constraint-", "Virtual Site"}}});
  if (phase != other) return phase;
  constexpr std::array listed{"1,4 ",  "Bonds", "Angles", "ropers", "Dihedrals", "Restr", "posres",
                              "Morse", "Walls", "Pol",    "CMAP",   "Urey",      "Cross-"};
  const bool is_listed =
      std::ranges::any_of(listed, [&](auto part) { return contains(row, part); });
  return is_listed ? bonded : other;
}

}  // namespace mdperf::importers::gromacs
