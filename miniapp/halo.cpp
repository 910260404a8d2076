#include "miniapp/halo.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <ranges>

#include "instrumentation/region.hpp"

namespace mdperf::md {

Halo::Halo(const Communicator& ranks, const Domain& domain, double list_cutoff, double overhang)
    : ranks_(ranks),
      half_size_(0.5 * domain.size()),
      list_cutoff_(list_cutoff),
      overhang_(overhang) {
  for (int d = 0; d < 3; ++d) {
    if (!domain.is_split(d)) continue;
    pulses_.push_back(
        {static_cast<int>(pulses_.size()), d, domain.neighbour(d, -1), domain.neighbour(d, 1)});
    pulses_.back().shift[d] = domain.size()[d];
  }
}

/// Measuring the true distance to the neighbour's atoms rounds the halo's edges and corner.
bool Halo::is_needed_below(const Vec3& position, std::int64_t zone, int dimension) const {
  const double depth = std::max(0.0, position[dimension] + half_size_[dimension] - overhang_);
  if (depth >= list_cutoff_) return false;
  double squared = depth * depth;
  for (int d = 0; d < dimension; ++d) {
    if ((zone >> d & 1) == 0) continue;
    const double beyond = std::max(0.0, position[d] - half_size_[d] - overhang_);
    squared += beyond * beyond;
  }
  return squared < list_cutoff_ * list_cutoff_;
}

std::vector<Ghost> Halo::import_ghosts(std::span<const Atom> home) {
  std::vector<Ghost> ghosts;
  std::vector<Ghost> outgoing;
  for (Pulse& pulse : pulses_) {
    pulse.exported.clear();
    outgoing.clear();
    int number = 0;
    const auto offer = [&](const Vec3& position, std::int64_t zone, std::int64_t id) {
      if (is_needed_below(position, zone, pulse.dimension)) {
        pulse.exported.push_back(number);
        outgoing.push_back({position + pulse.shift, zone | 1 << pulse.dimension, id});
      }
      ++number;
    };
    for (const Atom& atom : home) offer(atom.position, 0, atom.id);
    for (const Ghost& ghost : ghosts) offer(ghost.position, ghost.zone, ghost.id);

    const std::vector<Ghost> incoming = ranks_.exchange_list(outgoing, pulse.lower, pulse.upper);
    pulse.imported.resize(incoming.size());
    std::iota(pulse.imported.begin(), pulse.imported.end(), number);
    ghosts.insert(ghosts.end(), incoming.begin(), incoming.end());
  }
  return ghosts;
}

void Halo::exchange(Field field, HaloData& data) const {
  if (pulses_.empty()) return;
  static const std::array labels{
      RegionLabel("halo positions", Phase::halo), RegionLabel("halo forces", Phase::halo),
      RegionLabel("halo densities", Phase::halo), RegionLabel("halo slopes", Phase::halo)};
  const Region region(labels[static_cast<int>(field)]);
  const auto pass = [&](const Parcel& out, int to, const Parcel& in, int from, const Vec3& shift) {
    const std::span<const std::byte> packed = data.pack(field, out, shift);
    ranks_.exchange(packed, to, data.landing(field, in), from);
    data.unpack(field, in);
  };
  if (field == Field::position || field == Field::embedding_slope) {
    for (const Pulse& pulse : pulses_) {
      pass(pulse.exports(), pulse.lower, pulse.imports(), pulse.upper,
           field == Field::position ? pulse.shift : Vec3{});
    }
  } else {
    for (const Pulse& pulse : std::views::reverse(pulses_)) {
      pass(pulse.imports(), pulse.upper, pulse.exports(), pulse.lower, {});
    }
  }
}

}  // namespace mdperf::md
