// Logs that need a GPU, an old version or a special build. They are constructed from the format
// strings in GROMACS's source, with invented times.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/text.hpp"
#include "tests/importers/gromacs/runs.hpp"

namespace mdperf::testing {
namespace {

/// The name is cut to the width of its column: 19 characters up to 2022, then 22.
std::string row(std::string_view name, double seconds, int ranks = 1, int width = 22) {
  return fmt::format(" {0:<{1}.{1}} {2:4} {3:4} {4:10}  {5:10.3f} {6:14.3f} {7:5.1f}\n", name,
                     width, ranks, 4, 1000, seconds, 8 * seconds, seconds);
}

/// A run of 100 s.
Profile run_with(std::string_view header, std::string_view rows, std::string_view breakdowns = "") {
  return import_text(fmt::format("GROMACS version: 2025.1\n{}"
                                 "R E A L   C Y C L E   A N D   T I M E   A C C O U N T I N G\n{}"
                                 " Total   100.000   800.000 100.0\n{}"
                                 "Core t (s)   Wall t (s)   (%)\nTime: 400.000 100.000 400.0\n",
                                 header, rows, breakdowns))
      .back();
}

Profile run_on(int ranks, std::string_view header) {
  return run_with(fmt::format("{}Using {} MPI processes\n", header, ranks),
                  row("Force", 100, ranks));
}

constexpr const char* one_gpu =
    "1 GPU selected for this run.\n"
    "Mapping of GPU IDs to the 1 GPU task in the 1 rank on this node:\n  PP:0\n";
constexpr const char* four_gpus =
    "On host GPU7 4 GPUs selected for this run.\n"
    "Mapping of GPU IDs to the 4 GPU tasks in the 4 ranks on this node:\n  PP:0,PP:1,PP:2,PME:3\n";

std::string on_nodes(int nodes, int gpus, std::string_view report) {
  return fmt::format("Running on {} nodes with total {} cores, {} compatible GPUs\n{}", nodes,
                     16 * nodes, gpus, report);
}

TEST(GromacsGpus, TheOffloadModeIsTheFurthestThatTheLogNames) {
  for (const auto& [line, mode] :
       {std::pair{"PP tasks will do non-perturbed short-ranged interactions on the GPU\n"
                  "PP task will update and constrain coordinates on the CPU",
                  Offload::nonbonded},
        {"PP tasks will do (non-perturbed) short-ranged and most bonded interactions on the GPU",
         Offload::bonded},
        {"PME tasks will do only spread and gather on the GPU", Offload::pme},
        {"PME tasks will do all aspects on the GPU", Offload::pme},
        {"Updating coordinates on the GPU.", Offload::resident},
        {"PP task will update and constrain coordinates on the GPU\n"
         "PME tasks will do all aspects on the GPU",
         Offload::resident}}) {
    const Layout layout = run_on(1, fmt::format("{}{}\n", one_gpu, line)).layout;
    EXPECT_EQ(layout.offload, mode) << line;
    EXPECT_FALSE(layout.gpu_comm) << "one rank has no partner";
  }
  EXPECT_EQ(run_with("", row("Force", 1) + row("MD Graph", 99)).layout.offload, Offload::resident);
}

TEST(GromacsGpus, CommunicationIsDirectOnlyIfTheLogSaysThatItWasUsed) {
  for (const auto& [line, path] :
       {std::pair{"GPU direct communication will be used between MPI ranks.", GpuComm::direct},
        {"This run has requested the 'GPU halo exchange' feature, enabled by", GpuComm::direct},
        {"This run uses the 'GPU PME-PP communications' feature, enabled by", GpuComm::direct},
        {"This run has requested the 'GPU PME decomposition' feature, enabled", GpuComm::staged},
        {"GPU-aware MPI was not detected, will not use direct GPU communication.", GpuComm::staged},
        {"GMX_ENABLE_NVSHMEM environment variable is detected, but", GpuComm::staged}}) {
    EXPECT_EQ(run_on(4, fmt::format("{}\n{}", line, four_gpus)).layout.gpu_comm, path) << line;
  }
}

TEST(GromacsGpus, CountsDevicesAndNodesInTheWordsOfEveryVersion) {
  struct Case {
    std::string header;
    int nodes, gpus;
  };
  for (const auto& [header, nodes, gpus] :
       {Case{"4 GPUs user-selected for this run: #0, #0, #1, #1\n", 2, 4},
        Case{"1 GPU auto-selected for this run.\n"
             "Mapping of GPUs to the 2 PP ranks in this node: #0, #0\n",
             4, 4},
        Case{on_nodes(1, 4,
                      "On host n1 2 GPUs user-selected for this run.\n"
                      "Mapping of GPU IDs to the 8 PP ranks in this node: 0,0,0,0,1,1,1,1\n"),
             1, 2},
        Case{on_nodes(2, 16, four_gpus), 2, 8}, Case{four_gpus, 2, 8}}) {
    const Profile run = run_on(8, header);
    EXPECT_EQ(run.layout.nodes, nodes) << header;
    EXPECT_EQ(run.layout.gpus, gpus) << header;
    EXPECT_THAT(run.warnings, IsEmpty());
  }
}

TEST(GromacsGpus, ADoubtfulCountIsNamedWithItsRemedy) {
  EXPECT_THAT(run_on(8, on_nodes(2, 1, four_gpus)).warnings,
              Contains(HasSubstr("1 GPU, but 4 on each of 2 nodes makes 8; --given gpus=N")));
  EXPECT_THAT(run_on(7, on_nodes(2, 8, four_gpus)).warnings,
              Contains(AllOf(HasSubstr("4 of 7 ranks"), HasSubstr("--given gpus=N"))));
  const Profile unsaid = run_on(8, "Using CUDA 8x8x8 non-bonded kernels\n");
  EXPECT_FALSE(unsaid.layout.gpus);
  EXPECT_THAT(unsaid.warnings, Contains(HasSubstr("--given gpus=N")));
}

TEST(GromacsGpus, OneOfSeveralSimulationsHasOnlyItsOwnDevices) {
  const std::string job =
      on_nodes(2, 4,
               "#0: NVIDIA T4, compute cap.: 7.5, ECC: yes, stat: compatible\n"
               "#1: NVIDIA NVIDIA L4, compute cap.: 8.9, ECC: yes, stat: compatible\n"
               "On host n2 2 GPUs selected for this run.\n"
               "Mapping of GPU IDs to the 8 GPU tasks in the 4 ranks on this node:\n"
               "  PP:0,PME:0,PP:0,PME:0,PP:1,PME:1,PP:1,PME:1\n"
               "This is simulation 6 out of 8 running as a composite GROMACS\n");
  const Profile run = run_on(1, job);
  EXPECT_EQ(run.layout.nodes, 1);
  EXPECT_EQ(run.layout.gpus, 1);
  EXPECT_EQ(run.host.gpu, "NVIDIA L4");
  EXPECT_THAT(run.warnings, Contains(HasSubstr("only a share")));
}

TEST(GromacsGpus, TheBackEndIsGivenOnlyIfItWasUsed) {
  for (const auto& [support, backend] : {std::pair{"CUDA", "cuda"},
                                         {"SYCL (oneAPI DPC++)", "sycl"},
                                         {"HIP", "hip"},
                                         {"OpenCL", "opencl"},
                                         {"enabled\nOpenCL support: disabled", "cuda"},
                                         {"enabled\nOpenCL support: enabled", "opencl"}}) {
    const std::string build = fmt::format(
        "GPU support: {}\n#0: name: gfx90a, vendor: AMD, status: compatible\n", support);
    const Profile run = run_on(1, build + one_gpu);
    EXPECT_EQ(run.build.backend, backend);
    EXPECT_EQ(run.host.gpu, "gfx90a");
    EXPECT_FALSE(run_on(1, build).build.backend);
  }
}

TEST(GromacsGpus, PmeOverSeveralGpusStaysOnItsOwnRanks) {
  const Profile run = run_with(
      on_nodes(2, 8, four_gpus) + "Using 8 MPI processes\n",
      row("Launch PP GPU ops.", 30, 6) + row("Force", 10, 6) + row("PME GPU mesh *", 90, 2) +
          " PME wait for PP *     10.000   80.000  10.0\n" + row("Wait GPU state copy", 60, 6),
      " Breakdown of PME mesh activities\n" + row("Launch PME GPU ops.", 20, 2) +
          row("Wait PME Recv. PP X", 40, 2) + row("PME Halo exch comm", 25, 2) +
          " Breakdown of PP / PME activities\n" + row("Launch GPU NB tasks", 20, 6) +
          row("Launch PME GPU FFT", 5, 6));
  EXPECT_EQ(run.layout.pme_ranks, 2);
  EXPECT_EQ(run.layout.gpus, 8);
  EXPECT_EQ(run.layout.offload, Offload::resident);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::launch), 30);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::launch, Resource::pme), 25);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::wait, Resource::pme), 50);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::pme_comm, Resource::pme), 25);
  EXPECT_THAT(run.warnings, IsEmpty());
}

TEST(GromacsGpus, StepsReplayedFromAGraphCountAndItsWaitIsNotLaunch) {
  const Profile run = run_with(
      fmt::format(" dt = 0.002\n init-step = 0\n{}Step           Time\n99999   199.998\n", one_gpu),
      row("Force", 1) + row("Launch PP GPU ops.", 9) + row("MD Graph", 90),
      " Breakdown of PP / PME activities\n" + row("Graph wait pre-launch", 70) +
          row("Graph launch", 15));
  EXPECT_EQ(run.steps, 100'000);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::wait), 70);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::launch), 29);
}

TEST(GromacsGpus, TheGpuTimingsRunBesideTheHostsRows) {
  const Profile run = run_with(one_gpu, row("Force", 40) + row("Wait GPU NB local", 60), R"(
 GPU timings
 Computing:                         Count  Wall t (s)      ms/step       %
 Pair list H2D                         10       1.000      100.000     1.2
 X / q H2D                           1000       4.000        4.000     5.0
 Nonbonded F kernel                   900      45.000       50.000    56.2
 Nonbonded F+ene+prune k.             100       7.000       70.000     8.8
 PME spline + spread                 1000       8.000        8.000    10.0
 PME 3D-FFT r2c                      1000       6.000        6.000     7.5
 PME 3D-FFT c2r                      1000       6.000        6.000     7.5
 F D2H                               1000       3.000        3.000     3.8
 Total                                         80.000       80.000   100.0
 *Dynamic pruning                     500       2.000        4.000     2.5
Average per-step force GPU/CPU evaluation time ratio: 80.000 ms/40.000 ms = 2.000
)");
  EXPECT_DOUBLE_EQ(total_seconds(run, Resource::pp), 100);
  EXPECT_DOUBLE_EQ(total_seconds(run, Resource::gpu), 74);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::transfer, Resource::link), 8);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::nonbonded, Resource::gpu), 52);
  EXPECT_DOUBLE_EQ(seconds_in(run, Phase::pme_fft, Resource::gpu), 12);
  EXPECT_EQ(region(run, "Dynamic pruning").calls, 500);
}

TEST(GromacsGpus, TuningThatNeverFinishedIsReadFromItsClosingTable) {
  const Profile run =
      run_with(fmt::format(" rcoulomb = 1\n rvdw = 1\n pme-order = 4\n{}", one_gpu) + R"(
step  200: timed with pme grid 72 72 72, coulomb cutoff 1.250: 900.0 M-cycles
   initial  1.000 nm  1.002 nm      96  96  96   0.117 nm  0.320 nm
   final    1.250 nm  1.252 nm      72  72  72   0.156 nm  0.400 nm
)",
               row("Force", 100));
  EXPECT_EQ(run.workload.pme->grid, (Grid{72, 72, 72}));
  EXPECT_DOUBLE_EQ(*run.workload.cutoff, 1.25e-9);
  EXPECT_EQ(run.conditions.tuning_timed, true);
}

TEST(GromacsTimers, EveryCounterOfEveryVersionHasItsPhase) {
  using enum Phase;
  for (const auto& [phase, names] :
       {std::pair{migrate, "Domain decomp."},
        {collective, "DD comm. load|DD comm. bounds|Comm. energies|Inter-sim. signal."},
        {search, "Neighbor search"},
        {nonbonded, "Force|Born radii|NB X/F buffer ops."},
        {halo, "Comm. coord.|Wait + Comm. F"},
        {pme_comm, "Send X to PME|PME redist. X/F|PME 3D-FFT Comm.|PME Halo exch comm"},
        {pme_spread, "PME mesh|PME spread|PME spread/gather"},
        {pme_fft, "PME 3D-FFT"},
        {pme_solve, "PME solve|PME solve LJ|PME solve Elec"},
        {pme_gather, "PME gather|Reduce GPU PME F"},
        {launch, "Launch GPU ops.|Launch PP GPU ops.|Launch PME GPU ops.|PME GPU mesh|MD Graph"},
        {wait,
         "PME wait for PP|Wait + Comm. X/F|Wait + Recv. PME F|Wait GPU nonlocal|Wait GPU local|"
         "Wait GPU NB nonloc.|Wait GPU NB local|Wait Bonded GPU|Wait GPU state copy|"
         "Wait PME GPU spread|Wait PME GPU gather|Wait PME GPU D2H|Wait PME Recv. PP X|"
         "Wait GPU FFT to PME"},
        {integrate, "Update|Kinetic energy"},
        {constraints, "Constraints|GPU constr. setup|Vsite constr.|Vsite spread"},
        {output, "Write traj.|IMD"},
        {other,
         "COM pull force|AWH|Enforced rotation|Add rot. forces|Position swapping|"
         "Coordinate swapping|Test"}}) {
    for (const std::string_view name : split(names, '|')) {
      EXPECT_EQ(region(run_with("", row(name, 100, 1, 19)), name).phase, phase) << name;
    }
  }
}

TEST(GromacsTimers, SubcountersAndEstimatesAddNoTime) {
  constexpr std::string_view names =
      "DD redist.|DD NS grid + sort|DD GPU ops.|NS grid non-local|NS search non-local|"
      "GPU Bonded list update|Bonded F|Bonded-FEP F|Restraints F|Listed buffer ops.|NB pruning|"
      "Nonbonded F kernel|Nonbonded FEP reduction|NB F clear|NB FEP|Launch GPU NB tasks|"
      "Launch Bonded GPU tasks|Launch state copy|Ewald F correction|NB X buffer ops.|"
      "NB F buffer ops.|Clear force buffer|Launch GPU Comm. X|Constraints Comm.";
  for (const int width : {19, 22}) {
    std::string breakdown = " Breakdown of PP / PME activities\n";
    for (const std::string_view name : split(names, '|')) breakdown += row(name, 1, 1, width);
    const Profile run =
        run_with("",
                 row("Domain decomp.", 10) + row("Neighbor search", 10) +
                     row("Launch GPU ops.", 10) + row("Force", 50) + row("Wait GPU loc. est.", 30) +
                     row("NB X/F buffer ops.", 10) + row("Constraints", 10),
                 breakdown);
    EXPECT_DOUBLE_EQ(total_seconds(run, Resource::pp), 100);
    EXPECT_DOUBLE_EQ(seconds_in(run, Phase::launch), 10);
    EXPECT_DOUBLE_EQ(seconds_in(run, Phase::migrate), 10);
    EXPECT_DOUBLE_EQ(seconds_in(run, Phase::halo), 1);
    EXPECT_DOUBLE_EQ(region(run, "Force").seconds.mean, 40);
  }
}

TEST(GromacsTimers, PmeHasTheShareOfItsRowWhateverItsBreakdown) {
  for (const double mesh : {25.0, 55.0}) {
    const Profile run = run_with("", row("Force", 100 - mesh) + row("PME mesh", mesh),
                                 " Breakdown of PME mesh computation\n" + row("PME spread", 5) +
                                     row("PME 3D-FFT", mesh - 10));
    EXPECT_DOUBLE_EQ(seconds_in(run, Phase::pme_spread) + seconds_in(run, Phase::pme_fft), mesh);
    EXPECT_DOUBLE_EQ(seconds_in(run, Phase::nonbonded), 100 - mesh);
  }
}

TEST(GromacsTimers, ReadsTheTablesOfVersion46WithSubcounters) {
  const Profile run = import_text(R"(R E A L   C Y C L E   A N D   T I M E   A C C O U N T I N G
 Computing:         Nodes   Th.     Count  Wall t (s)     G-Cycles       %
 Force                  3    2        100       8.000       96.000    60.0
 PME mesh               1    2        100       4.000       16.000    10.0
 PME wait for PP        1                       6.000       24.000    15.0
 Rest                   3                       2.000       24.000    15.0
 Total                  4                      10.000      160.000   100.0
 PME spread/gather      1    2        200       3.000       12.000     7.5
 Bonded F               3    2        100       1.000       12.000     7.5
               Core t (s)   Wall t (s)        (%)
       Time:       80.000       10.000      800.0)")
                          .back();
  EXPECT_EQ(run.layout.ranks, 4);
  EXPECT_EQ(run.layout.threads, 2);
  EXPECT_DOUBLE_EQ(total_seconds(run, Resource::pme), 10);
  EXPECT_DOUBLE_EQ(region(run, "PME mesh").seconds.mean, 1);
  EXPECT_DOUBLE_EQ(region(run, "Force").seconds.mean, 7);
  EXPECT_EQ(region(run, "Bonded F").phase, Phase::bonded);
}

TEST(GromacsTimers, TakesTheTimesOfVersion45FromItsCycles) {
  const Profile run = import_text(R"(R E A L   C Y C L E   A N D   T I M E   A C C O U N T I N G
 Computing:         Nodes     Number     G-Cycles    Seconds     %
 Force                  3        100       60.000       30.0    75.0
 PME mesh               1        100        8.000        4.0    10.0
 Wait + Comm. X/F       1                  12.000        6.0    15.0
 Total                  4                  80.000       40.0   100.0
               NODE (s)   Real (s)      (%)
       Time:     10.000     10.000    100.0)")
                          .back();
  EXPECT_EQ(run.layout.pme_ranks, 1);
  EXPECT_DOUBLE_EQ(region(run, "Force").seconds.mean, 10);
  EXPECT_DOUBLE_EQ(region(run, "PME mesh").seconds.mean, 4);
}

}  // namespace
}  // namespace mdperf::testing
