#include "miniapp/gpu/cpu_share.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace mdperf::md::gpu {
namespace {

constexpr double first_cpu_share = 0.02;

/// Adds the seconds of its life to a sum.
class Stopwatch {
 public:
  explicit Stopwatch(double& sum) : sum_(sum) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() {
    sum_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  double& sum_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// The part of a domain's width that holds `share` of its pairs. A slab that is t cut-offs thick
/// has t - 3/8 cut-offs' worth of pairs within itself, or 3/4 t^2 - t^4 / 8 if it is thinner than
/// one.
double slab_width(double share, double cutoffs_wide) {
  const double worth = share * cutoffs_wide;
  const double thickness = worth >= 0.625 ? worth + 0.375 : std::sqrt(3 - std::sqrt(9 - 8 * worth));
  return std::min(1.0, thickness / cutoffs_wide);
}

}  // namespace

double next_cpu_share(double share, double pair_seconds, double wait_seconds) {
  if (pair_seconds <= 0) return share;
  const double per_cpu_share = pair_seconds / share;
  const double per_device_share = (pair_seconds + wait_seconds) / (1 - share);
  const double wanted = wait_seconds < 0.05 * pair_seconds
                            ? 0.7 * share
                            : share + 0.7 * wait_seconds / (per_cpu_share + per_device_share);
  return std::clamp(wanted, 1e-4, std::min(0.95, 2 * share));
}

CpuShare::CpuShare(Queue& queue, const Slots& slots, const BackendChoice& choice,
                   const BackendContext& context)
    : context_(context),
      threads_(choice.threads),
      is_balanced_(!choice.gpu.share),
      share_(1 - choice.gpu.share.value_or(1 - first_cpu_share)),
      pairs_(make_pair_forces(context, choice.threads)),
      parcels_(queue, slots, GpuComm::staged) {}

CpuSlab CpuShare::set_atoms(std::span<const Atom> home) {
  if (is_balanced_) share_ = next_cpu_share(share_, pair_seconds_, wait_seconds_);
  pair_seconds_ = wait_seconds_ = 0;
  const double width = context_.domain.size()[0];
  CpuSlab slab{-width / 2};
  if (!home.empty()) {
    // The wall is placed by the count of atoms, since a domain may be partly empty.
    std::vector<double> sample;
    const std::size_t step = home.size() / 20'000 * 2 + 1;
    for (std::size_t atom = 0; atom < home.size(); atom += step)
      sample.push_back(home[atom].position[0]);
    const double part = slab_width(share_, width / context_.settings.cutoff);
    const auto wall =
        sample.begin() + static_cast<int>(part * static_cast<double>(sample.size() - 1));
    std::ranges::nth_element(sample, wall);
    slab.x = *wall;
  }

  members_.clear();
  std::vector<Atom> atoms;
  for (std::size_t atom = 0; atom < home.size(); ++atom) {
    if (!slab.holds(home[atom])) continue;
    members_.push_back(static_cast<int>(atom));
    atoms.push_back(home[atom]);
  }
  positions_.resize(atoms.size());
  forces_.resize(atoms.size());
  parcels_.forget_parcels();
  pairs_->search(atoms);
  return slab;
}

void CpuShare::take_positions(std::span<const Float4> positions) {
  static const RegionLabel label("copy the cpu's share", Phase::nonbonded);
  const Region region(label);
  const Stopwatch watch(pair_seconds_);
#pragma omp parallel for num_threads(threads_) schedule(static)
  for (std::size_t k = 0; k < members_.size(); ++k) {
    positions_[k] = positions[members_[k]];
    forces_[k] = {};
  }
}

void CpuShare::send_densities(const StepPlan& plan) {
  {
    const Stopwatch watch(pair_seconds_);
    pairs_->add_densities(positions_, forces_, plan);
  }
  std::byte* const landing = parcels_.landing(Field::density, parcel()).data();
  for (std::size_t k = 0; k < forces_.size(); ++k) {
    std::memcpy(landing + k * sizeof(float), &forces_[k][3], sizeof(float));
  }
  parcels_.unpack(Field::density, parcel());
}

void CpuShare::fetch_slopes() {
  const Stopwatch watch(wait_seconds_);
  const std::byte* const slopes = parcels_.pack(Field::embedding_slope, parcel(), {}).data();
  for (std::size_t k = 0; k < positions_.size(); ++k) {
    std::memcpy(&positions_[k][3], slopes + k * sizeof(float), sizeof(float));
  }
}

ForceSums CpuShare::add_forces(std::span<Float4> forces, const StepPlan& plan) {
  static const RegionLabel label("copy the cpu's share", Phase::nonbonded);
  const Stopwatch watch(pair_seconds_);
  const ForceSums sums = pairs_->add_forces(positions_, forces_, plan);
  const Region region(label);
#pragma omp parallel for num_threads(threads_) schedule(static)
  for (std::size_t k = 0; k < members_.size(); ++k) {
    for (int d = 0; d < 3; ++d) forces[members_[k]][d] += forces_[k][d];
  }
  return sums;
}

}  // namespace mdperf::md::gpu
