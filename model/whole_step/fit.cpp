#include "model/whole_step/fit.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "model/calibration/priors.hpp"

namespace mdperf::whole_step {
namespace {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

double square(double x) { return x * x; }

/// The parameters are logarithms of factors, one for each part. That of `compute` is how much work
/// an atom takes, which differs widely among force fields, and it scales `memory` and `undivided`
/// too; theirs are relative to it.
constexpr Parts prior_deviations{3, 0.5, 0.7, 1, 0.8, 1};

bool scales_with_work(int part) { return part == memory || part == undivided; }

Parts scaled(Parts parts, const Vector& logs) {
  for (int part = 0; part < part_count; ++part) {
    parts[part] *= std::exp(logs[part] + (scales_with_work(part) ? logs[compute] : 0));
  }
  return parts;
}

/// Of the logarithm of the sum of `parts`, by the parameters.
Vector gradient(const Parts& parts) {
  Vector slopes = Vector::Zero(part_count);
  for (int part = 0; part < part_count; ++part) {
    slopes[part] += parts[part] / total(parts);
    if (scales_with_work(part)) slopes[compute] += parts[part] / total(parts);
  }
  return slopes;
}

/// Of the parts' errors for two runs.
double covariance(const Setup& a, const Setup& b) {
  constexpr double system_deviation = 0.1;
  constexpr double scale_deviation = 0.4;
  constexpr double scale_length = 2.5;
  constexpr double staging_deviation = 0.25;
  const auto width = [](const Setup& of) { return of.gpus > 0 ? of.gpus : of.placement.workers(); };
  // The mini-app's runs of different sizes are one material, and on one GPU a straight line.
  const bool is_one_line = a.problem.engine == Engine::miniapp && a.gpus == 1 && b.gpus == 1;
  const double apart =
      std::hypot(std::log(width(a) / width(b)),
                 std::log(a.problem.atoms / b.problem.atoms) / (is_one_line ? 20 : 2),
                 std::log(1.0 * a.placement.nodes / b.placement.nodes) / 2) /
      scale_length;
  const bool same_staging = a.gpus > 1 && b.gpus > 1 && a.gpu_comm == b.gpu_comm;
  return square(scale_deviation) * (1 + apart) * std::exp(-apart) +
         (a.system == b.system || is_one_line ? square(system_deviation) : 0) +
         (a.hardware == b.hardware ? square(other_machine_deviation) / 2 : 0) +
         (same_staging ? square(staging_deviation) / 2 : 0);
}

}  // namespace

struct Fit::State {
  std::vector<Sample> samples;
  Vector logs = Vector::Zero(part_count);
  Matrix slopes;     ///< A row for each sample.
  Vector residuals;  ///< Of the logarithms.
  Matrix precision;  ///< The inverse of the samples' covariance.
  Matrix spread;     ///< The posterior covariance of `logs`.

  void linearise() {
    for (int i = 0; i < std::ssize(samples); ++i) {
      const Parts parts = scaled(samples[i].nominal, logs);
      slopes.row(i) = gradient(parts);
      residuals[i] = std::log(samples[i].seconds / total(parts));
    }
  }

  /// A part that was timed apart speaks for its own factor. Timers blur the parts in the same way
  /// in every run, so many such runs are no surer than one.
  void add_timed_parts(Matrix& information, Vector& pull) const {
    const auto counts = [](const Sample& sample) {
      return sample.timed_part && sample.timed_part->second > 0 &&
             sample.nominal[sample.timed_part->first] > 0;
    };
    const double weight =
        1 / (square(0.3) * static_cast<double>(std::ranges::count_if(samples, counts)));
    for (const Sample& sample : samples) {
      if (!counts(sample)) continue;
      const auto [part, seconds] = *sample.timed_part;
      information(part, part) += weight;
      pull[part] += weight * std::log(seconds / scaled(sample.nominal, logs)[part]);
    }
  }

  /// One Gauss-Newton step, of at most one e-fold in any factor.
  void improve() {
    linearise();
    const Matrix weighted = precision * slopes;
    Matrix information = slopes.transpose() * weighted;
    Vector pull = weighted.transpose() * residuals;
    for (int part = 0; part < part_count; ++part) {
      information(part, part) += 1 / square(prior_deviations[part]);
      pull[part] -= logs[part] / square(prior_deviations[part]);
    }
    add_timed_parts(information, pull);
    spread = information.llt().solve(Matrix::Identity(part_count, part_count));
    const Vector step = spread * pull;
    logs += step / std::max(2.0, step.cwiseAbs().maxCoeff());
  }
};

Fit::Fit(std::vector<Sample> samples) : state_(std::make_unique<State>()) {
  State& fit = *state_;
  fit.samples = std::move(samples);
  const auto count = std::ssize(fit.samples);
  Matrix noise(count, count);
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < count; ++j)
      noise(i, j) = covariance(fit.samples[i].setup, fit.samples[j].setup);
    noise(i, i) += square(fit.samples[i].deviation);
  }
  fit.precision = noise.llt().solve(Matrix::Identity(count, count));
  fit.slopes.resize(count, part_count);
  fit.residuals.resize(count);
  for (int round = 0; round < 60; ++round) fit.improve();
  fit.linearise();
}

Fit::~Fit() = default;

Answer Fit::predict(const Setup& setup, const Parts& nominal) const {
  const State& fit = *state_;
  Vector likeness(fit.samples.size());
  for (int i = 0; i < likeness.size(); ++i) likeness[i] = covariance(setup, fit.samples[i].setup);
  const Vector weights = fit.precision * likeness;
  Answer answer{scaled(nominal, fit.logs)};
  const Vector unseen = gradient(answer.seconds) - fit.slopes.transpose() * weights;
  for (double& part : answer.seconds) part *= std::exp(weights.dot(fit.residuals));
  answer.deviation = std::sqrt(square(repeat_deviation) + unseen.dot(fit.spread * unseen) +
                               std::max(0.0, covariance(setup, setup) - weights.dot(likeness)));
  return answer;
}

std::vector<double> Fit::misses() const {
  const State& fit = *state_;
  if (fit.samples.size() < 2) return {};
  // Leaving one out, in closed form (Rasmussen and Williams, section 5.4.2).
  const Matrix weighted = fit.precision * fit.slopes;
  const Vector pull = fit.precision * fit.residuals;
  std::vector<double> misses(fit.samples.size());
  for (int i = 0; i < pull.size(); ++i) {
    const Vector own = weighted.row(i);
    misses[i] = -pull[i] / (fit.precision(i, i) - own.dot(fit.spread * own));
  }
  return misses;
}

}  // namespace mdperf::whole_step
