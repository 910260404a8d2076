#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/hardware.hpp"
#include "model/predict.hpp"
#include "model/predictor.hpp"

namespace mdperf {

/// The model that suits a set of runs, calibrated once to answer any number of questions.
class Forecast {
 public:
  /// Of `request`, the lists only tell which of the runs are meant. With no run, it describes
  /// the workload, and needs atoms and a machine. Throws as `predict` does.
  Forecast(std::span<const Profile> runs, const PredictRequest& request);

  /// The runs that are meant, with what the request tells of them filled in.
  [[nodiscard]] std::span<const Profile> runs() const { return runs_; }
  [[nodiscard]] const Profile& main_profile() const { return model_->main_profile(); }
  [[nodiscard]] const Machine& main_machine() const { return model_->main_machine(); }
  [[nodiscard]] std::vector<MeasuredPoint> measured() const { return model_->measured(); }
  [[nodiscard]] bool follows_phases() const { return follows_phases_; }

  /// `machine` with its gaps filled and `settings` applied. Adds to the notes.
  Target target(const Machine& machine, std::span<const std::string> settings = {});

  /// The cut-off, time step and steps are by default the request's. A question about GPUs where the
  /// runs used none, or the reverse, is answered from the priors, with a warning in the notes.
  [[nodiscard]] PredictedPoint predict(const Question& question, const Target& target) const;

  /// From now on, a question that gives no steps is about a long run.
  void take_runs_as_long() { are_long_ = true; }

  Notes& notes() { return notes_; }

 private:
  /// The workload on one machine's CPUs or GPUs, with no run behind it.
  struct Unmeasured {
    std::string machine;
    Profile description;
    std::unique_ptr<Predictor> model;
  };

  [[nodiscard]] bool asks_for_gpus(const Layout& asked, const Target& target) const;
  [[nodiscard]] PredictedPoint predict_unmeasured(Question question, const Machine& machine,
                                                  bool on_gpus) const;

  mutable Notes notes_;
  std::vector<Profile> runs_;
  bool follows_phases_ = false;
  Priors priors_;
  std::optional<double> cutoff_;
  std::optional<double> timestep_;
  std::optional<double> steps_;
  bool are_long_ = false;
  std::unique_ptr<Predictor> model_;
  mutable std::array<Unmeasured, 2> unmeasured_;  ///< The last one used on CPUs, and on GPUs.
};

/// `predict`, with a model that is calibrated already. The result has all of its notes so far.
Prediction predict(Forecast& model, const PredictRequest& request);

}  // namespace mdperf
