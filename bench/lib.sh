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

median_step() { jq '.seconds / .steps' "$@" | median; }

# median_seconds COMMAND... times ROUNDS (5) runs from start to exit, and fails if one does.
median_seconds() {
  local round start
  for ((round = 0; round < ${ROUNDS:-5}; ++round)); do
    start=$(date +%s%N)
    "$@" >/dev/null 2>"$scratch/errors" || { cat "$scratch/errors" >&2 && return 1; }
    echo $(($(date +%s%N) - start))
  done >"$scratch/times"
  median <"$scratch/times" | jq '. / 1e9'
}

# on_ranks RANKS COMMAND...
on_ranks() {
  if (($1 == 1)); then "${@:2}"; else mpirun -n "$@"; fi
}

# over_slow_link MBIT/S COMMAND... runs two ranks over TCP on a private, throttled loopback.
over_slow_link() {
  # shellcheck disable=SC2016
  unshare --net bash -c 'ip link set lo mtu 9000 up &&
    tc qdisc add dev lo root tbf rate "$1"mbit burst 10kb latency 1s &&
    mpirun -n 2 --mca pml ob1 --mca btl tcp,self --mca btl_tcp_if_include lo "${@:2}"' - "$@"
}

# settle WORKLOAD ATOMS sets `settled` to a checkpoint, made once, from after the start's transient.
# Water and the membrane settle by themselves before their first step.
settle() {
  local steps=100
  settled=$scratch/$1-$2.checkpoint
  [[ $1 != water && $1 != membrane ]] || steps=1
  [[ -e $settled ]] || mdperf-md "$1" --atoms "$2" --warmup 0 --steps "$steps" --checkpoint "$settled" &>/dev/null
}

# melt PROFILE ATOMS STEPS RANKS THREADS
melt() { on_ranks "$4" mdperf-md lj -o "$1" --atoms "$2" --steps "$3" --threads "$5" >/dev/null; }

# judge LABEL SECONDS reads a prediction, and prints a line for print_errors.
judge() {
  jq -r --arg name "$1" --argjson measured "$2" '.points[0] |
    [$name, 100 * (.seconds_per_step / $measured - 1),
     (.seconds_per_step_low <= $measured and $measured <= .seconds_per_step_high)] | @tsv'
}

print_errors() {
  awk -F '\t' '{printf "%-44s %+6.1f%%  %s the interval\n", $1, $2, $3 == "true" ? "inside" : "outside"}' "$1"
  printf 'median error %.1f%%\n' "$(cut -f 2 "$1" | tr -d - | median)"
}

atom_steps_per_second() { jq '.workload.atoms * .steps / .seconds' "$@"; }

# peer gromacs-lj|gromacs-water|lammps-eam [--cores C] [--steps S] [--atoms N] [--keep DIR]
# PEER is a program that runs the engines GMX and LMP so, and prints JSON with their version, simd,
# atoms and atom_steps_per_s.
peer() { GMX=${GMX:-gmx} LMP=${LMP:-lmp -sf opt} "${PEER:-$root/bench/peer-bench}" "$@"; }
