/// What the model hands to the reports. Times are seconds per step.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/profile.hpp"
#include "model/caveat.hpp"
#include "roofline/roofline.hpp"

namespace mdperf {

struct PhaseResult {
  Phase phase = Phase::other;
  Resource resource = Resource::pp;
  Bound bound = Bound::unknown;
  double busy_seconds = 0;
  double seconds = 0;  ///< The part that no overlap hides. Only this adds up to the step.
  std::optional<KernelPoint> point;  ///< For a measured phase whose work is known.
  std::vector<std::string> rows;     ///< The source's own names for it.
};

/// What the step would gain if everything that one bound limits took half the time.
struct Sensitivity {
  Bound bound = Bound::unknown;
  std::string change;  ///< "twice the memory bandwidth"
  double saving = 0;   ///< Share of the step.
};

struct KernelResult {
  std::string name;
  Phase phase = Phase::other;
  std::int64_t launches = 0;
  std::optional<double> seconds;  ///< Over the whole run and all devices.
  Bound bound = Bound::unknown;
  std::vector<KernelPoint> points;  ///< Nearest to its roof first.
};

/// What profilers and meters add to a run's phases. All but `regions` is over the whole run.
struct Details {
  std::vector<KernelPoint> regions;  ///< Those of no MD phase, for one step; the longest first.
  std::vector<KernelResult> kernels;
  std::vector<DeviceCopies> copies;
  std::optional<DeviceUse> device_use;
  std::optional<Messaging> messaging;
  std::optional<FileTraffic> files;
  std::optional<Counters> counters;
  std::optional<Energy> energy;
  double seconds = 0;
};

struct Explanation {
  std::string file;
  std::string code;
  std::string title;     ///< "GROMACS 2018.2, 1,403,180 atoms"
  std::string hardware;  ///< "16 nodes of archer: 384 ranks (48 for PME) x 1 thread"
  std::string machine;   ///< Its name alone.
  std::optional<std::int64_t> atoms;
  Layout layout;
  bool per_step = true;  ///< False where the steps are unknown: times are then the whole run's.
  double seconds = 0;
  std::optional<double> ns_per_day;
  std::vector<PhaseResult> phases;  ///< By resource, then longest first.
  Bound bound = Bound::unknown;
  std::vector<Sensitivity> sensitivities;  ///< That of `bound`, then the largest.
  std::vector<std::string> advice;         ///< What to try, in that order.
  std::vector<std::string> assumptions;
  std::vector<std::string> warnings;
  Details details;
};

/// What one phase does in a step, summed over all ranks.
struct WorkResult {
  Phase phase = Phase::other;
  double flops = 0;
  double bytes = 0;
  double streamed_bytes = 0;
  double messages = 0;  ///< MPI calls that send; a collective is one for each of its ranks.
  double message_bytes = 0;
  Origin origin = Origin::estimated;  ///< Of the flops and bytes.
};

struct Estimate {
  double seconds = 0;
  double low = 0;  ///< With `high`, the 90% interval.
  double high = 0;
  std::optional<double> ns_per_day;
  Bound bound = Bound::unknown;
  std::vector<PhaseResult> phases;
  std::vector<Sensitivity> sensitivities;
  /// Traffic of the halo exchange per step, summed over ranks, where phases are modelled.
  std::optional<double> halo_bytes;
  std::optional<double> halo_messages;
  std::vector<WorkResult> work;
  /// The step of a long run, where one-off costs are a noticeable part of `seconds`.
  std::optional<double> sustained_seconds;
};

/// One layer of the model, as equations with the numbers filled in.
struct LayerTrace {
  std::string layer;  ///< "work", "cost", "schedule" or "calibration"
  std::vector<std::string> lines;
};

/// What the model gives when one figure of the machine is changed, and the layout is not.
struct HardwareSensitivity {
  std::string setting;  ///< "network.bandwidth=2x"
  std::string change;   ///< "twice the network bandwidth"
  double speedup = 1;
};

struct PredictedPoint {
  std::string machine;
  std::int64_t atoms = 0;
  Layout layout;  ///< Complete, except that an infeasible point may have no grid.
  std::optional<Estimate> estimate;
  std::string reason;  ///< Why there is no estimate.
  std::vector<Caveat> caveats;
  std::vector<LayerTrace> equations;  ///< Empty unless asked for.
  bool from_priors = false;           ///< No run informs it.
  std::vector<std::string> settings;  ///< "network.latency=2us", one value each.
  /// Against the smallest layout of its series, where the request scales one.
  std::optional<double> parallel_efficiency;
  std::optional<std::vector<HardwareSensitivity>> hardware_sensitivities;  ///< Largest first.
};

/// A run that the model was calibrated on.
struct MeasuredPoint {
  std::string file;
  std::int64_t atoms = 0;
  Layout layout;
  double seconds = 0;
  double fitted_seconds = 0;
  std::string machine;
};

/// A parameter that takes several values.
struct Sweep {
  std::string name;                 ///< "nodes", "network.latency"
  std::vector<std::string> values;  ///< "1,024", "2us"
};

struct Prediction {
  std::string code;
  std::string title;        ///< "GROMACS 2018.2"
  std::string measured_on;  ///< The machine of `measured`.
  std::vector<MeasuredPoint> measured;
  std::vector<PredictedPoint> points;
  std::vector<std::string> assumptions;
  std::vector<std::string> warnings;
  std::vector<Sweep> sweeps;  ///< `points` holds every combination, with the last varying fastest.
  bool is_weak = false;       ///< The atoms grow with the layout.
};

}  // namespace mdperf
