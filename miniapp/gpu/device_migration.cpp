#include "miniapp/gpu/device_migration.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "miniapp/gpu/zone_layout.hpp"
#include "miniapp/mesh/counted.hpp"

namespace mdperf::md::gpu {
namespace {

static_assert(int{census_bins} == bins_per_layer);

AtomRecord record_of(const Atom& atom, const Site& site) {
  AtomRecord record{.exclusion_key = static_cast<int>(site.exclusion_key),
                    .kind = static_cast<short>(site.kind),
                    .role = static_cast<unsigned char>(site.role)};
  for (int d = 0; d < 3; ++d) {
    record.position[d] = static_cast<float>(atom.position[d]);
    record.velocity[d] = static_cast<float>(atom.velocity[d]);
  }
  std::memcpy(record.id, &atom.id, sizeof record.id);
  return record;
}

Atom atom_of(const AtomRecord& record) {
  Atom atom;
  std::ranges::copy(record.position, atom.position.begin());
  std::ranges::copy(record.velocity, atom.velocity.begin());
  std::memcpy(&atom.id, record.id, sizeof record.id);
  return atom;
}

MotionLimits limits_of(const Domain& domain, const Settings& settings) {
  const double speed = speed_limit(settings);
  MotionLimits limits{.period = period_of(domain), .speed2 = static_cast<float>(speed * speed)};
  for (int d = 0; d < 3; ++d) {
    const auto farthest = [&](int step) {
      return domain.is_split(d) ? static_cast<float>(domain.width(d) / 2 + domain.width(d, step))
                                : std::numeric_limits<float>::max();
    };
    limits.lower[d] = -farthest(-1);
    limits.upper[d] = farthest(1);
  }
  return limits;
}

}  // namespace

DeviceMigration::DeviceMigration(Queue& queue, const BackendContext& context, SlotSorter& sorter,
                                 GpuComm comm)
    : queue_(queue),
      context_(context),
      sorter_(sorter),
      records_{DeviceArray<AtomRecord>(queue.device()), DeviceArray<AtomRecord>(queue.device())},
      kinds_(queue.device()),
      chosen_(queue.device()),
      bins_(queue.device()),
      cells_(queue.device(), 1),
      counts_(queue.device(), 1),
      host_counts_(queue.device(), 1),
      leavers_(queue.device(), comm),
      arrivals_(queue.device(), comm),
      exports_(queue.device(), comm),
      imports_(queue.device(), comm) {
  std::vector<Float2> kinds;
  kinds.reserve(context.field.kinds.size());
  for (const AtomKind& kind : context.field.kinds) {
    kinds.push_back({static_cast<float>(kind.charge), static_cast<float>(1 / kind.mass)});
  }
  kinds_.assign(kinds);
  counts_.assign(std::array{TravelCounts{}});
}

void DeviceMigration::set_atoms(std::span<const Atom> home) {
  static const DeviceLabel label("upload atoms", Phase::transfer);
  std::vector<AtomRecord> records;
  records.reserve(home.size());
  for (const Atom& atom : home) records.push_back(record_of(atom, context_.field.site(atom.id)));
  own_ = static_cast<int>(home.size());
  atoms().resize(own_);
  queue_.run(label, {}, [&] { atoms().upload(stream, records); });
  queue_.wait(stream);
}

void DeviceMigration::collect() {
  static const DeviceLabel label("record atoms", Phase::search);
  const Slots& slots = sorter_.slots();
  atoms().resize(own_);
  queue_.run(label, streaming(own_, 0, sizeof(int) + 2 * sizeof(Float4) + sizeof(AtomRecord)), [&] {
    launch(refresh_records_, stream, own_, plain_group, own_, slots.slot_of_atom, slots.positions,
           slots.velocities, atoms());
  });
}

LoadCensus DeviceMigration::take_census() {
  static const DeviceLabel label("take census", Phase::migrate);
  const Domain& domain = context_.domain;
  std::vector<int> bins(3 * bins_per_layer + 1);
  bins_.resize(bins.size());
  queue_.run(label, streaming(own_, 3, domain.pulse_count() * sizeof(AtomRecord)), [&] {
    bins_.fill(stream, 0);
    for (int d = 0; d < 3; ++d) {
      if (!domain.is_split(d)) continue;
      launch(take_census_, stream, own_, reserve_group, own_, d,
             static_cast<float>(domain.width(d)), static_cast<float>(-domain.shift_to(d, -1)),
             static_cast<float>(-domain.shift_to(d, 1)), atoms(), bins_);
    }
    bins_.download(stream, bins);
  });
  queue_.wait(stream);
  LoadCensus census{.atoms = static_cast<std::size_t>(own_), .strays = bins.back()};
  for (std::size_t d = 0; d < 3; ++d) {
    std::copy_n(&bins[d * bins_per_layer], bins_per_layer, census.bins[d].begin());
  }
  return census;
}

Motion DeviceMigration::wrap_atoms(const Vec3& shift) {
  static const DeviceLabel label("wrap atoms", Phase::search);
  queue_.run(label, streaming(own_, 22, 2 * sizeof(AtomRecord)), [&] {
    launch(wrap_atoms_, stream, own_, plain_group, own_,
           limits_of(context_.domain, context_.settings), shift_of(shift), atoms(), counts_);
  });
  const TravelCounts counts = take_counts(label);
  return counts.has_blown_up != 0       ? Motion::blown_up
         : counts.is_past_a_domain != 0 ? Motion::past_a_domain
                                        : Motion::sound;
}

void DeviceMigration::migrate() {
  for (int d = 0; d < 3; ++d) {
    if (context_.domain.is_split(d)) migrate_along(d);
  }
}

void DeviceMigration::migrate_along(int dimension) {
  static const DeviceLabel choose("choose leavers", Phase::migrate);
  static const DeviceLabel pack("pack leavers", Phase::migrate);
  static const DeviceLabel unpack("unpack arrivals", Phase::migrate);
  const Domain& domain = context_.domain;
  const DeviceArray<AtomRecord>& before = atoms();
  const int count = own_;
  current_ = 1 - current_;
  atoms().resize(count);
  chosen_.resize(std::size_t{2} * count);
  queue_.run(choose, streaming(count, 0, 2 * sizeof(AtomRecord)), [&] {
    launch(choose_leavers_, stream, count, reserve_group, count, dimension,
           static_cast<float>(domain.width(dimension) / 2), before, atoms(), chosen_, counts_);
  });
  const TravelCounts counts = take_counts(choose);
  own_ = counts.chosen[way_stay];
  atoms().resize(own_);

  for (const int way : {way_down, way_up}) {
    const int step = way == way_down ? -1 : 1;
    const int leaving = counts.chosen[way];
    Vec3 shift{};
    shift[dimension] = domain.shift_to(dimension, step);
    leavers_.resize(leaving);
    queue_.run(pack, streaming(leaving, 3, 2 * sizeof(AtomRecord)), [&] {
      launch(pack_leavers_, stream, leaving, plain_group, leaving, way * count, shift_of(shift),
             chosen_, before, leavers_, counts_);
      leavers_.stage_out(stream);
    });
    const int arrived = exchange(leavers_, domain.neighbour(dimension, step), arrivals_,
                                 domain.neighbour(dimension, -step));
    queue_.run(unpack, streaming(arrived, 0, 2 * sizeof(AtomRecord)), [&] {
      atoms().extend(stream, arrived);
      arrivals_.stage_in(stream);
      launch(unpack_arrivals_, stream, arrived, plain_group, arrived, own_, arrivals_, atoms(),
             counts_);
    });
    own_ += arrived;
  }
}

void DeviceMigration::import_ghosts(Halo& halo, DeviceParcels& parcels) {
  for (const Halo::Pulse& pulse : halo.renew_pulses()) import_pulse(pulse, parcels);
}

void DeviceMigration::import_pulse(const Halo::Pulse& pulse, DeviceParcels& parcels) {
  static const DeviceLabel choose("choose ghosts", Phase::migrate);
  static const DeviceLabel pack("pack ghosts", Phase::migrate);
  static const DeviceLabel unpack("unpack ghosts", Phase::migrate);
  const Vec3 half = 0.5 * context_.domain.size();
  const double overhang = context_.field.overhang();
  const double reach = context_.settings.list_cutoff();
  HaloReach halo{.axis = pulse.dimension,
                 .wall = static_cast<float>(overhang - half[pulse.dimension]),
                 .reach2 = static_cast<float>(reach * reach)};
  for (int d = 0; d < 3; ++d) halo.extent[d] = static_cast<float>(half[d] + overhang);

  const int count = held();
  chosen_.resize(count);
  queue_.run(choose, streaming(count, 8, sizeof(AtomRecord)), [&] {
    launch(choose_ghosts_, stream, count, reserve_group, count, halo, atoms(), chosen_, counts_);
  });
  const int leaving = take_counts(choose).chosen[way_down];
  constexpr std::size_t moved = sizeof(AtomRecord) + sizeof(GhostRecord) + sizeof(int);
  exports_.resize(leaving);
  queue_.run(pack, streaming(leaving, 3, moved), [&] {
    launch(pack_ghosts_, stream, leaving, plain_group, leaving, pulse.dimension,
           shift_of(pulse.shift), chosen_, atoms(), exports_,
           parcels.list_to_fill(pulse.exports(), leaving));
    exports_.stage_out(stream);
  });
  const int arrived = exchange(exports_, pulse.to, imports_, pulse.from);
  queue_.run(unpack, streaming(arrived, 0, moved), [&] {
    atoms().extend(stream, arrived);
    imports_.stage_in(stream);
    launch(unpack_ghosts_, stream, arrived, plain_group, arrived, count, imports_, atoms(),
           parcels.list_to_fill(pulse.imports(), arrived));
  });
}

int DeviceMigration::load_slots() {
  static const DeviceLabel label("fill slots", Phase::search);
  if (!sorter_.knows_density(own_)) sorter_.note_density(own_, count_in_cells());
  sorter_.lay_out(own_, held(), std::nullopt);
  Slots& slots = sorter_.slots();
  const Columns& columns = sorter_.columns();
  queue_.run(
      label, streaming(held(), 0, sizeof(AtomRecord) + 2 * sizeof(Float4) + sizeof(Tag)), [&] {
        launch(fill_slots_, stream, held(), plain_group, held(), columns.grid.zones, columns.zones,
               kinds_, atoms(), slots.positions, slots.velocities, slots.tags);
      });
  sorter_.sort_filled();
  return std::exchange(waters_gained_, 0);
}

std::vector<int> DeviceMigration::count_in_cells() {
  static const DeviceLabel label("measure density", Phase::search);
  const Vec3 size = context_.domain.size();
  const Grid counts = density_cells(own_, size);
  ZoneGrid cells{.columns_x = counts[0], .columns_y = counts[1]};
  for (int d = 0; d < 3; ++d) {
    cells.lower[d] = static_cast<float>(-size[d] / 2);
    cells.per_length[d] = static_cast<float>(counts[d] / size[d]);
  }
  std::vector<int> members(cell_count(counts));
  bins_.resize(members.size());
  queue_.run(label, streaming(own_, 6, sizeof(AtomRecord)), [&] {
    cells_.upload(stream, std::span(&cells, 1));
    bins_.fill(stream, 0);
    launch(count_in_cells_, stream, own_, plain_group, own_, counts[2], cells_, atoms(), bins_);
    bins_.download(stream, members);
  });
  queue_.wait(stream);
  return members;
}

std::vector<Atom> DeviceMigration::download_atoms() {
  static const DeviceLabel label("download atoms", Phase::transfer);
  std::vector<AtomRecord> records(own_);
  queue_.run(label, {}, [&] { atoms().download(stream, records); });
  queue_.wait(stream);
  std::vector<Atom> home(own_);
  std::ranges::transform(records, home.begin(), atom_of);
  return home;
}

TravelCounts DeviceMigration::take_counts(const DeviceLabel& label) {
  queue_.run(label, {}, [&] {
    counts_.download(stream, host_counts_.items());
    counts_.fill(stream, 0);
  });
  queue_.wait(stream);
  const TravelCounts counts = host_counts_.items()[0];
  waters_gained_ += counts.waters_gained;
  return counts;
}

template <class Item>
int DeviceMigration::exchange(MessageBuffer<Item>& out, int to, MessageBuffer<Item>& in, int from) {
  const Communicator& ranks = context_.teams.own();
  const std::size_t arriving = ranks.exchange_length(out.size(), to, from);
  queue_.wait(stream);
  in.resize(arriving);
  ranks.exchange(out.bytes_for_mpi(), to, in.bytes_for_mpi(), from);
  return static_cast<int>(arriving);
}

}  // namespace mdperf::md::gpu
