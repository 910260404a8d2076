#include "reports/wording/patterns.hpp"

namespace mdperf {

// NOLINTNEXTLINE(readability-function-size): it is a table.
std::string_view pattern_of(EngineNote kind) {
  switch (kind) {
    using enum EngineNote;
    case gromacs_leap_frog: return "integrator = md";
    case gromacs_v_rescale: return "tcoupl = v-rescale";
    case gromacs_newer: return "GROMACS 2020 or later";
    case gromacs_h_bonds: return "constraints = h-bonds";
    case gromacs_usual_input:
      return "Its input has the md integrator, v-rescale coupling, constraints = h-bonds and no "
             "virtual sites.";
    case gromacs_large_prime:
      return "GROMACS refuses {0} particle ranks, for their large prime factor {1}";
    case only_resident: return "{0} has no offload mode but resident";
    case not_yet_resident: return "before version {1}, {0} keeps the update on the cores";
    case one_process: return "{0} runs as one process, on one node";
    case no_pme_ranks: return "{0} has no PME ranks";
    case amber_sander_ranks: return "sander runs on at most {0:rank}, and pmemd on more";
    case namd_resident_on_one_node: return "NAMD's GPU-resident mode runs on one node";
    case pair_forces: return "pair forces";
    case bonded_forces: return "bonded forces";
    case pme: return "PME";
    case update: return "the update";
    case energy_groups: return "several energy groups";
    case group_scheme: return "the group scheme";
    case multiple_time_steps: return "multiple time steps";
    case lj_pme: return "LJ-PME";
    case free_energy: return "free energy";
    case virtual_sites: return "virtual sites";
    case shake: return "SHAKE";
    case coupled_constraints: return "constraints that are coupled so closely";
    case shells: return "shells or flexible constraints";
    case perturbed_masses: return "perturbed masses or constraints";
    case pull_constraints: return "pull constraints";
    case essential_dynamics: return "essential dynamics";
    case orientation_restraints: return "orientation restraints";
    case frozen_atoms: return "frozen atoms";
    case acceleration: return "acceleration";
    case box_deformation: return "box deformation";
    case ewald_surface: return "the Ewald surface correction";
    case swapped_coordinates: return "swapped coordinates";
    case replica_exchange: return "replica exchange";
    case rerun: return "a rerun";
    case modular_simulator: return "the modular simulator";
    case gromacs_serial_restraints:
      return "before 2022, GROMACS runs orientation restraints on one rank only";
    case gromacs_shake_across_domains:
      return "SHAKE cannot solve constraints that cross from one domain to another";
    case gromacs_too_old_for_direct:
      return "before 2020, GROMACS sends no messages from GPU to GPU";
    case gromacs_direct_needs_thread_mpi:
      return "GROMACS 2020 and 2021 send messages from GPU to GPU only with thread-MPI";
    case gromacs_build_lacks_direct:
      return "this kind of build of GROMACS {0} sends no messages from GPU to GPU";
    case gromacs_input_bars_direct:
      return "GROMACS sends no messages from GPU to GPU with multiple time steps, swapped "
             "coordinates or replica exchange";
    case mpi_not_gpu_aware: return "the run's MPI library is not GPU-aware";
    case gpu_aware_mpi_unseen:
      return "messages from GPU to GPU need a GPU-aware MPI, and no run shows one";
    case gromacs_too_old_for_task: return "before {0}, GROMACS cannot run {1} on a GPU";
    case gromacs_build_lacks_task: return "the {0} build of GROMACS {1} cannot run {2} on a GPU";
    case gromacs_uneven_tasks:
      return "mdrun cannot deal {0:GPU task} evenly to the {1:GPU} of {2:node} by itself";
    case gromacs_input_bars_task: return "GROMACS {0} cannot run {1} on a GPU with {2}";
    case no_dynamics: return "an integrator that is no dynamics";
    case gromacs_double_precision: return "a double-precision build of GROMACS cannot use a GPU";
    case particle_insertion: return "test particle insertion";
    case mimic: return "MiMiC";
    case gromacs_bonded_terms_unseen:
      return "mdrun refuses bonded forces on a GPU unless the system has some that it can run "
             "there, which the input does not show";
    case other_pme_order: return "an order other than 4";
    case plain_ewald: return "plain Ewald sums";
    case gromacs_pme_needs_rank: return "beside other ranks, PME on a GPU needs a rank of its own";
    case gromacs_too_old_to_divide_pme: return "before 2023, GROMACS cannot divide PME among GPUs";
    case gromacs_divided_pme_needs_direct:
      return "PME on several GPUs needs messages from GPU to GPU";
    case gromacs_gpu_fft_unseen:
      return "PME on several GPUs needs a build with cuFFTMp or heFFTe and a GPU-aware MPI, and no "
             "run shows one";
    case pme_ranks_on_cores: return "PME ranks on the cores";
    case gromacs_update_needs_pme:
      return "before 2021.2, the update on several GPU ranks needs PME on a GPU";
    case staged_ranks: return "several ranks and staged messages";
    case no_update_groups: return "several ranks, and constraints that form no update groups";
    case gromacs_update_groups_unseen:
      return "the update on several GPU ranks needs constraints that form update groups, which the "
             "input does not show";
    case other_integrator: return "another integrator than md";
    case nose_hoover: return "Nose-Hoover coupling";
    case other_barostat: return "this pressure coupling";
    case gromacs_log_bars_update: return "the log rules out the update on a GPU (\"{0}\")";
    case gromacs_layout_barred_update:
      return "mdrun ruled out the update on a GPU in the measured layout";
    case gromacs_integrator_unseen:
      return "the update on a GPU needs the md integrator, and no Nose-Hoover coupling or virtual "
             "sites, which the input does not show";
    case gromacs_most_threads: return "this GROMACS run can have at most {0:thread} a rank";
    case miniapp_reference_costs:
      return "The reference back end is given the cluster kernel's costs, so the model's flops and "
             "bytes tell only how the work scales.";
    case miniapp_balanced:
      return "Load balancing is taken to even out the pairs on every layout, with the halos of "
             "equal domains.";
    case miniapp_opencl_not_direct:
      return "the mini-app's MPI cannot reach OpenCL's or SYCL's memory";
    case miniapp_offload_order:
      return "the mini-app offloads nb, bonded, pme and update in that order, and skips none";
    case miniapp_one_pme_rank:
      return "beside other ranks, the mini-app's mesh on GPUs needs at least one PME rank";
    case pme_grid: return "a PME grid of {0: x }";
    case miniapp_mesh_too_fine: return "{0} has over {1} points on a side";
    case miniapp_mesh_needs_ranks: return "{0} needs more ranks than {1}";
    case miniapp_mesh_indivisible:
      return "{0} cannot be split among {1} ranks; compute the mesh on {2}";
    case lammps_kokkos_lacks_fix: return "LAMMPS's KOKKOS package has no version of fix {0}";
    case lammps_style_unmeasured:
      return "only a run on {0?a GPU|CPUs} can tell what pair style {1} costs there";
    case lammps_hidden_gpu:
      return "pair style {0} may have used a GPU, and the log does not say; add --given gpus=0 or "
             "--given gpus=N";
    case lammps_serial_style: return "pair style {0} runs on one rank only";
    case lammps_one_partition:
      return "the log is of one partition of verlet/split; join the two, as with cat log.lammps.0 "
             "log.lammps.1";
    case lammps_uneven_split:
      return "verlet/split needs the {0} particle ranks to be a multiple of the {1} for the mesh";
    case lammps_kokkos_refuses_split:
      return "LAMMPS's KOKKOS package refuses run_style verlet/split";
    case lammps_split_refuses_tip4p: return "verlet/split refuses TIP4P";
    case lammps_needs_split: return "ranks for the mesh need run_style verlet/split in the input";
    case lammps_one_replica:
      return "the run is one replica of several, which need -partition and ranks for each";
    case lammps_kokkos_threads: return "Kokkos refuses threads unless it was built with OpenMP";
    case lammps_no_threads: return "LAMMPS has no threads to give a pair style that is not its own";
    case lammps_kokkos_tasks: return "Kokkos runs either {0} on the GPU, or nb alone";
    case lammps_not_gpu_aware: return "LAMMPS found that its MPI is not GPU-aware";
    case lammps_gpu_package_tasks: return "LAMMPS's GPU package runs only pair styles and PPPM";
    case lammps_idle_gpus:
      return "LAMMPS's GPU package would put a node's {0} ranks on {1} of its {2} GPUs";
    case lammps_only_pppm: return "of LAMMPS's solvers, only plain pppm runs on GPUs";
    case lammps_library_gpu: return "only the pair style's own library uses the GPU";
    case lammps_without_mpi: return "this LAMMPS was built without MPI";
    case lammps_package_refuses: return "LAMMPS's {0} package refuses {1}";
    case lammps_package_lacks_style: return "LAMMPS's {0} package has no version of pair style {1}";
    case lammps_direct_needs_mpi:
      return "Direct messages need GPU-aware MPI (with Cray MPICH, MPICH_GPU_SUPPORT_ENABLED=1). "
             "Without it, plan with --gpu-comm staged.";
    case lammps_needs_mps: return "With Kokkos, ranks that share an NVIDIA GPU need CUDA's MPS.";
    case lammps_remove_suffix:
      return "First take the package's suffix off {0} and any other style of the input.";
    case lammps_needs_package:
      return "It needs a LAMMPS with the {0} package; `lmp -h` lists what it has.";
  }
  return {};
}

}  // namespace mdperf
