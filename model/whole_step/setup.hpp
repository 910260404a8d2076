/// Fills in what a run or a question leaves open.
#pragma once

#include <string>
#include <vector>

#include "model/hardware.hpp"
#include "model/predictor.hpp"
#include "model/whole_step/parts.hpp"

namespace mdperf::whole_step {

/// Throws InputError if the run used GPUs and their number is unknown.
Setup setup_of(const Profile& run, const Machine& machine, Notes& notes);

struct ChosenSetup {
  Setup setup;
  std::string fault;  ///< Why the question has no answer.
  std::vector<std::string> warnings;
};

/// What the question leaves out follows `like`, a run on `measured_on`.
ChosenSetup choose_setup(const Question& question, const Setup& like, const Machine& measured_on,
                         const Machine& target);

Layout layout_of(const Setup& setup);

}  // namespace mdperf::whole_step
