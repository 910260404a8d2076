# shellcheck shell=bash
# What the measuring scripts share. They need jq, a build, and an otherwise idle machine.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
PATH=${BUILD:-$root/build}/bin:$PATH
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The median of the numbers on standard input.
median() { jq -s 'sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2'; }

# melt PROFILE ATOMS STEPS RANKS THREADS
melt() {
  local launcher=()
  (($4 == 1)) || launcher=(mpirun -n "$4")
  "${launcher[@]}" mdperf-md lj -o "$1" --atoms "$2" --steps "$3" --threads "$5" >/dev/null
}

atom_steps_per_second() { jq '.workload.atoms * .steps / .seconds' "$@"; }

# peer gromacs-lj|gromacs-water|lammps-eam [--cores C] [--steps S] [--atoms N] [--keep DIR]
# PEER is a program that runs the engines GMX and LMP so, and prints JSON with their version, atoms
# and atom_steps_per_s.
export GMX=${GMX:-gmx} LMP=${LMP:-lmp -sf opt}
peer() { "${PEER:-$root/../shared/tools/peer-bench}" "$@"; }
