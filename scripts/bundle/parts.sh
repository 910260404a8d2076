# shellcheck shell=bash disable=SC2154,SC2034
# The parts of `run`, which sets `backend` and `quick`, and has `check` and `skip`. None of them changes
# a setting of the GPU.

all_parts=(tests probe sweep modes graphs sharing mps ncu counters record nsys sanitizer)
declare -A shares=(
  [tests]=90 [probe]=40 [sweep]=70 [modes]=70 [graphs]=30 [sharing]=110 [mps]=110
  [ncu]=50 [counters]=15 [record]=15 [nsys]=25 [sanitizer]=75
)
# Atom-steps a second, as hoped of a current GPU. They only set the length of a run.
declare -A rates=([lj]=1500000000 [water]=350000000 [eam]=500000000 [membrane]=300000000 [slab]=300000000)

describe_host() {
  cat "$MDPERF_BUNDLE/MANIFEST"
  date -u +%FT%TZ
  uname -srm
  lscpu
  timeout 5 nvidia-smi --query-gpu=name,driver_version,memory.total,power.limit,clocks.max.sm,clocks.max.mem \
    --format=csv
}

# has TOOL skips the part unless NVIDIA's tool is here and has CUDA to look at.
has() {
  [[ $backend == cuda ]] || { skip "" "$1 needs the cuda back end" && return 1; }
  command -v "$1" >/dev/null || { skip "" "$1 is not on the PATH" && return 1; }
}

# has_ranks NAME skips the check unless several ranks start.
has_ranks() {
  [[ -n $MDPERF_MPIEXEC ]] || { skip "$1" "the bundle has no MPI" && return 1; }
  [[ -n ${mpirun_status:-} ]] || timeout -k 1 10 mpirun -n 2 true </dev/null >mpirun.log 2>&1
  : "${mpirun_status:=$?}"
  ((mpirun_status == 0)) || { skip "$1" "mpirun does not start here" && return 1; }
}

# md WORKLOAD ATOMS [STEPS] sets `md` to the command, by default for about a second of steps.
md() {
  local atoms=$2 steps=${3:-$((rates[$1] / $2 / 100 * 100))}
  [[ -n ${3:-} ]] || steps=$((steps < 100 ? 100 : steps > 20000 ? 20000 : steps))
  md=(mdperf-md "$1" --backend "$backend")
  ((!quick)) || atoms=$((atoms < 4000 ? atoms : 4000)) steps=$((steps < 20 ? steps : 20)) md+=(--warmup 0)
  md+=(--atoms "$atoms" --steps "$steps")
}

judge_rate() { echo "passed $(grep -m1 -oE '[0-9.,]+ ?[a-zA-Z]* atom-steps/s' "$1")"; }

# GoogleTest succeeds when its filter matches nothing, and when every test skips.
judge_tests() {
  local passed skipped
  passed=$(sed -n 's/^\[  PASSED  \] \([0-9]*\) test.*/\1/p' "$1" | sort -n | head -1)
  skipped=$(sed -n 's/^\[  SKIPPED \] \([0-9]*\) test.*/\1/p' "$1" | sort -n | tail -1)
  ((${passed:-0} > 0)) && printf passed || printf skipped
  echo " ${passed:-0} tests passed and ${skipped:-0} skipped"
}

was_built() { command -v "$1" >/dev/null || { skip "$1" "the build did not have it" && return 1; }; }

part_tests() {
  local judge=judge_tests program ranks filter="--gtest_filter=*$backend*"
  for program in accelerator_tests gpu_tests; do
    was_built "$program" && check "$program" "$program" "$filter"
  done
  [[ $backend == cuda ]] && was_built cupti_tests && check cupti_tests cupti_tests
  for program in gpu_tests several_gpus_tests; do
    command -v "$program" >/dev/null || continue
    for ranks in 2 4; do
      has_ranks "$program-$ranks-ranks" && check "$program-$ranks-ranks" mpirun -n "$ranks" "$program" "$filter"
    done
  done
}

part_probe() {
  local options=(--gpu "$backend")
  ((!quick)) || options+=(--quick)
  check probe mdperf-probe "${options[@]}" -o machine.toml
}

# The sizes that matter most come first, in case the time runs out.
part_sweep() {
  local judge=judge_rate atoms workload
  for atoms in 1000000 32000 256000 8000 4000000 8000000; do
    for workload in lj water; do
      md "$workload" "$atoms"
      check "$workload-$atoms" "${md[@]}" -o "$workload-$atoms.json"
      ((atoms != 1000000 || quick)) || check "$workload-$atoms-untraced" \
        env MDPERF_DEVICE_TIMER=off "${md[@]}" -o "$workload-$atoms-untraced.json"
    done
    ((!quick)) || break
  done
}

part_modes() {
  local judge=judge_rate workload offload
  for workload in eam membrane slab; do
    md "$workload" 1000000
    check "$workload" "${md[@]}" -o "$workload.json"
  done
  for offload in nonbonded bonded pme; do
    md membrane 1000000 100
    check "membrane-$offload" "${md[@]}" --offload "$offload" -o "membrane-$offload.json"
  done
  md lj 1000000 400
  check lj-nonbonded "${md[@]}" --offload nonbonded -o lj-nonbonded.json
  check lj-shared "${md[@]}" --offload nonbonded --gpu-share auto -o lj-shared.json
  md water 24000 200
  check checkpoint "${md[@]}" --checkpoint water.checkpoint &&
    check restart mdperf-md --restart water.checkpoint --backend "$backend" --steps 20 --warmup 0
  rm -f water.checkpoint
  md slab 256000 400
  has_ranks balance && check balance mpirun -n 4 "${md[@]}" --balance on -o slab-balanced.json
}

# Tracing would add to the cost of each launch.
part_graphs() {
  [[ $backend == cuda ]] || { skip "" "only the cuda back end has graphs" && return; }
  local judge=judge_rate atoms workload graphs name
  for atoms in 8000 32000 256000; do
    for workload in lj water; do
      for graphs in on off; do
        md "$workload" "$atoms"
        name=$workload-$atoms-graphs-$graphs
        MDPERF_DEVICE_TIMER=off check "$name" "${md[@]}" --graphs "$graphs" -o "$name.json"
      done
    done
    ((!quick)) || break
  done
}

# copies_of ATOMS times one copy of water alone, and then beside 1, 3 and 7 others. Those have begun
# their steps before it starts, and are stopped after it has ended.
copies_of() {
  local atoms=$1 copies name others=() steps=$((rates[water] / $1))
  for copies in 1 2 4 8; do
    while ((${#others[@]} < copies - 1)); do
      md water "$atoms"
      md[-1]=100000000
      name=other-${#others[@]}.log
      : >"$name"
      "${md[@]}" --threads 2 --progress </dev/null >>"$name" 2>&1 &
      others+=($!)
    done
    while ((SECONDS < deadline)) && { grep -Ls step other-*.log || true; } | grep -q .; do sleep 0.1; done
    md water "$atoms" $(((steps / copies / 100 + 1) * 100))
    name=water-$atoms-copies-$copies
    check "$name" "${md[@]}" --threads 2 -o "$name.json" || break
    ((copies == 1)) || kill -0 "${others[@]}" || note failed "$name" "another copy ended early"
    ((!quick || copies < 2)) || break
  done
  ((${#others[@]} == 0)) || { kill -KILL "${others[@]}" && wait "${others[@]}"; } 2>/dev/null
  rm -f other-*.log
}

part_sharing() {
  local judge=judge_rate atoms ranks name
  local -x MDPERF_DEVICE_TIMER=off
  for atoms in 24000 96000 1000000; do
    copies_of "$atoms"
    ((!quick)) || break
  done
  for ranks in 2 4 8; do
    md water 1000000 200
    name=water-1000000-ranks-$ranks
    has_ranks "$name" && check "$name" mpirun -n "$ranks" "${md[@]}" -o "$name.json"
    ((!quick)) || break
  done
}

# A server of our own, which only the programs that know its folder use.
part_mps() {
  has nvidia-cuda-mps-control || return
  local -x CUDA_MPS_PIPE_DIRECTORY=$scratch/mps CUDA_MPS_LOG_DIRECTORY=$PWD
  mkdir -p "$CUDA_MPS_PIPE_DIRECTORY"
  nvidia-cuda-mps-control -d >control-start.log 2>&1 || { skip "" "MPS does not start here" && return; }
  part_sharing
  timeout 10 nvidia-cuda-mps-control <<<quit
}

part_ncu() {
  has ncu || return
  local workload
  for workload in lj water; do
    md "$workload" 1000000 5
    # These five steps have a pair search among them.
    ((quick)) || md+=(--warmup 78)
    check "$workload" mdperf record --with ncu -o "$workload.json" -- "${md[@]}" -o "$workload-own.json"
  done
}

part_counters() {
  local workload
  for workload in lj water; do
    md "$workload" 1000000 100
    check "$workload" "${md[@]}" --counters -o "$workload.json"
  done
}

part_record() {
  md water 256000 200
  check water mdperf record -o water.json -- "${md[@]}"
}

part_nsys() {
  has nsys || return
  md water 256000 200
  LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$MDPERF_BUNDLE/lib/nsys \
    check water mdperf record --with nsys -o water.json -- "${md[@]}" -o water-own.json
}

# Nothing is timed here, so the four tools share the GPU.
part_sanitizer() {
  has compute-sanitizer || return
  local tool workload
  for tool in memcheck racecheck initcheck synccheck; do
    # Those with water come last, because they first settle for hundreds of steps.
    for workload in lj eam slab membrane water; do
      md "$workload" 4000 25
      ((quick)) || md+=(--warmup 0)
      check "$tool-$workload" compute-sanitizer --tool "$tool" --error-exitcode 99 --print-limit 20 \
        "${md[@]}" --threads 2
    done &
  done
  wait
}
