#include "miniapp/halo.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <ranges>

#include "instrumentation/region.hpp"

namespace mdperf::md {
namespace {

const RegionLabel& halo_label(Field field) {
  static const std::array labels{
      RegionLabel("halo positions", Phase::halo), RegionLabel("halo forces", Phase::halo),
      RegionLabel("halo densities", Phase::halo), RegionLabel("halo slopes", Phase::halo)};
  return labels[static_cast<int>(field)];
}

}  // namespace

Halo::Halo(const Communicator& ranks, const Domain& domain, double list_cutoff, double overhang)
    : ranks_(ranks), domain_(domain), list_cutoff_(list_cutoff), overhang_(overhang) {
  for (int d = 0; d < 3; ++d) {
    if (!domain.is_split(d)) continue;
    const bool forwards_up = domain.halo == HaloMethod::half && !pulses_.empty();
    for (int step = -1; step <= (forwards_up ? 1 : -1); step += 2) {
      pulses_.push_back({static_cast<int>(pulses_.size()), d, step, domain.neighbour(d, step),
                         domain.neighbour(d, -step)});
    }
  }
}

/// Measuring the true distance to the neighbour's atoms rounds the halo's edges and corners. Walls
/// are planes, so along the other dimensions the neighbour has this rank's extent.
bool Halo::is_needed(const Vec3& position, const Pulse& pulse) const {
  const int along = pulse.dimension;
  const double depth = std::max(0.0, extent_[along] - 2 * overhang_ - pulse.step * position[along]);
  if (depth >= list_cutoff_) return false;
  double squared = depth * depth;
  for (int d = 0; d < along; ++d) {
    const double beyond = std::max(0.0, std::abs(position[d]) - extent_[d]);
    squared += beyond * beyond;
  }
  return squared < list_cutoff_ * list_cutoff_;
}

std::int64_t Halo::zone_after(std::int64_t zone, const Pulse& pulse) const {
  if (domain_.halo == HaloMethod::eighth) return zone | 1 << pulse.dimension;
  return zone != 0 ? zone : half_shell_bit | 1 << pulse.dimension;
}

std::span<const Halo::Pulse> Halo::renew_pulses() {
  for (Pulse& pulse : pulses_) {
    pulse.shift[pulse.dimension] = domain_.shift_to(pulse.dimension, pulse.step);
    pulse.exported.clear();
    pulse.imported.clear();
  }
  return pulses_;
}

std::vector<Ghost> Halo::import_ghosts(std::span<const Atom> home) {
  renew_pulses();
  extent_ = 0.5 * domain_.size() + Vec3{overhang_, overhang_, overhang_};
  const int own = static_cast<int>(home.size());
  std::vector<Ghost> ghosts;
  std::vector<Ghost> outgoing;
  int earlier = 0;  // Ghosts from the dimensions before the pulse's.
  for (Pulse& pulse : pulses_) {
    outgoing.clear();
    const auto offer = [&](int number, const Vec3& position, std::int64_t zone, std::int64_t id) {
      if (!is_needed(position, pulse)) return;
      pulse.exported.push_back(number);
      outgoing.push_back({position + pulse.shift, zone_after(zone, pulse), id});
    };
    if (pulse.step < 0) {
      earlier = static_cast<int>(ghosts.size());
      for (int n = 0; n < own; ++n) offer(n, home[n].position, 0, home[n].id);
    }
    for (int n = 0; n < earlier; ++n) {
      offer(own + n, ghosts[n].position, ghosts[n].zone, ghosts[n].id);
    }

    const std::vector<Ghost> incoming = ranks_.exchange_list(outgoing, pulse.to, pulse.from);
    pulse.imported.resize(incoming.size());
    std::iota(pulse.imported.begin(), pulse.imported.end(), own + static_cast<int>(ghosts.size()));
    ghosts.insert(ghosts.end(), incoming.begin(), incoming.end());
  }
  return ghosts;
}

/// A pulse forwards what the one before has brought, so each gets its own part of the work.
void Halo::send_ahead(Field field, HaloData& data, const Pulse& pulse) const {
  Messages messages(ranks_);
  {
    const Region region(halo_label(field));
    messages.receive(data.landing(field, pulse.imports()), pulse.from);
    messages.send(data.pack(field, pulse.exports(), pulse.shift), pulse.to);
  }
  data.work_ahead(field);
  const Region region(halo_label(field));
  messages.wait();
  data.unpack(field, pulse.imports());
}

void Halo::exchange(Field field, HaloData& data) const {
  if (pulses_.empty()) return;
  const bool is_copied = !is_added(field);
  if (is_copied && data.works_ahead()) {
    for (const Pulse& pulse : pulses_) send_ahead(field, data, pulse);
    return;
  }
  const Region region(halo_label(field));
  const auto pass = [&](const Parcel& out, int to, const Parcel& in, int from, const Vec3& shift) {
    const std::span<const std::byte> packed = data.pack(field, out, shift);
    ranks_.exchange(packed, to, data.landing(field, in), from);
    data.unpack(field, in);
  };
  if (is_copied) {
    for (const Pulse& pulse : pulses_) {
      pass(pulse.exports(), pulse.to, pulse.imports(), pulse.from,
           field == Field::position ? pulse.shift : Vec3{});
    }
  } else {
    for (const Pulse& pulse : std::views::reverse(pulses_)) {
      pass(pulse.imports(), pulse.from, pulse.exports(), pulse.to, {});
    }
  }
}

}  // namespace mdperf::md
