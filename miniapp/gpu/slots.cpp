#include "miniapp/gpu/slots.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/units.hpp"
#include "miniapp/gpu/zone_layout.hpp"

namespace mdperf::md::gpu {
namespace {

/// Beyond it, the kernels' indices and the search's counts of tiles would overflow 32 bits.
constexpr std::int64_t most_slots = 100'000'000;

const DeviceLabel& upload_label() {
  static const DeviceLabel label("upload atoms", Phase::transfer);
  return label;
}

}  // namespace

SlotSorter::SlotSorter(Queue& queue, const BackendContext& context, int threads)
    : queue_(queue),
      context_(context),
      threads_(threads),
      slots_(queue.device()),
      columns_(queue.device()),
      kinds_(queue.device()),
      old_positions_(queue.device()),
      old_velocities_(queue.device()),
      old_tags_(queue.device()),
      places_(queue.device()),
      sources_(queue.device()),
      host_positions_(queue.device()),
      host_velocities_(queue.device()),
      host_tags_(queue.device()),
      bin_atoms_(queue.device().kernel("sort", "bin_atoms")),
      scan_columns_(queue.device().kernel("sort", "scan_columns")),
      place_columns_(queue.device().kernel("sort", "place_columns")),
      order_atoms_(queue.device().kernel("sort", "order_atoms")),
      arrange_clusters_(queue.device().kernel("sort", "arrange_clusters")) {
  std::vector<Float2> kinds;
  kinds.reserve(context.field.kinds.size());
  for (const AtomKind& kind : context.field.kinds) {
    kinds.push_back({static_cast<float>(std::sqrt(6.0) * kind.root_c6),
                     static_cast<float>(std::sqrt(12.0) * kind.root_c12)});
  }
  kinds_.assign(kinds);
}

void SlotSorter::load(const LocalAtoms& atoms, const std::optional<CpuSlab>& slab) {
  const auto own = static_cast<int>(atoms.home.size());
  if (!knows_density(own)) note_density(own, count_in_cells(atoms.home, context_.domain.size()));
  lay_out(own, own + std::ssize(atoms.ghosts), slab);
  upload(atoms, slab);
  sort_filled();
}

bool SlotSorter::knows_density(int own) const {
  return density_ > 0 && std::abs(own - density_atoms_) <= density_atoms_ / 8;
}

void SlotSorter::note_density(int own, std::span<const int> members_of_cells) {
  density_ = occupied_density(members_of_cells, context_.domain.size());
  density_atoms_ = own;
}

void SlotSorter::lay_out(int own, std::int64_t held, const std::optional<CpuSlab>& slab) {
  ZoneLayout layout = lay_out_zones(context_.domain, context_.settings.list_cutoff(), density_,
                                    slab ? std::optional(slab->x) : std::nullopt);
  const std::int64_t count = std::max<std::int64_t>(layout.slots_for(held), super_size);
  if (count > most_slots) {
    throw DeviceError(fmt::format("{} atoms on one rank are too many to index; use more ranks",
                                  format_count(held)));
  }

  slots_.own_atoms = own;
  slots_.slot_of_atom.resize(held);
  for (auto* array :
       {&slots_.positions, &slots_.velocities, &slots_.forces, &old_positions_, &old_velocities_}) {
    array->resize(count);
  }
  slots_.tags.resize(count);
  slots_.coefficients.resize(count);
  old_tags_.resize(count);
  places_.resize(count);
  sources_.resize(count);
  columns_.grid = layout.grid;
  columns_.own_zones = layout.own_zones;
  zones_ = std::move(layout.zones);
  columns_.zones.resize(zones_.size());
  columns_.bins.resize(static_cast<std::size_t>(layout.grid.columns) * (layout.grid.z_bins + 1));
  columns_.first_super.resize(layout.grid.columns + 1);
  columns_.column_of_super.resize(count / super_size);
  columns_.boxes.resize(2 * count / j_size);
  zone_of_bits_ = layout.index_of_bits;
  queue_.run(upload_label(), {}, [&] { columns_.zones.upload(Stream::local, zones_); });
}

void SlotSorter::upload(const LocalAtoms& atoms, const std::optional<CpuSlab>& slab) {
  const int count = slots_.atoms();
  host_positions_.resize(count);
  host_velocities_.resize(count);
  host_tags_.resize(count);
  const std::span positions = host_positions_.items();
  const std::span velocities = host_velocities_.items();
  const std::span tags = host_tags_.items();
  const ForceField& field = context_.field;
#pragma omp parallel for num_threads(threads_) schedule(static)
  for (int index = 0; index < count; ++index) {
    const int beyond = index - slots_.own_atoms;
    const Site site = field.site(beyond < 0 ? atoms.home[index].id : atoms.ghosts[beyond].id);
    const AtomKind& kind = field.kinds[site.kind];
    Tag& tag = tags[index] = {index, static_cast<int>(site.exclusion_key), site.kind};
    if (beyond < 0) {
      const Atom& atom = atoms.home[index];
      positions[index] = narrow(atom.position, kind.charge);
      velocities[index] = narrow(atom.velocity, 1 / kind.mass);
      tag.role = static_cast<short>(site.role);
      tag.zone = slab && slab->holds(atom) ? 1 : 0;
    } else {
      positions[index] = narrow(atoms.ghosts[beyond].position, kind.charge);
      velocities[index] = {};
      tag.zone = zone_of_bits_[atoms.ghosts[beyond].zone];
    }
  }
  queue_.run(upload_label(), {}, [&] {
    slots_.positions.upload(Stream::local, positions);
    slots_.velocities.upload(Stream::local, velocities);
    slots_.tags.upload(Stream::local, tags);
  });
}

void SlotSorter::sort(int filled, const Period& wrap) {
  static const DeviceLabel label("sort atoms", Phase::search);
  // An atom's position, velocity and tag are read and written twice.
  const double state = 2.0 * sizeof(Float4) + sizeof(Tag);
  const double bytes = (4 * state + sizeof(Float4) + 60) * slots_.count() +
                       4.0 * static_cast<double>(columns_.bins.bytes());
  const Work work{.flops = 15.0 * slots_.atoms(), .bytes = bytes, .streamed_bytes = bytes};
  queue_.run(label, work, [&] {
    constexpr Stream stream = Stream::local;
    SortGrid grid = columns_.grid;
    grid.period = wrap;
    columns_.bins.fill(stream, 0);
    sources_.fill(stream, 0xff);
    launch(bin_atoms_, stream, filled, plain_group, grid, filled, columns_.zones, slots_.positions,
           slots_.velocities, slots_.tags, old_positions_, old_velocities_, old_tags_,
           columns_.bins, places_);
    launch(scan_columns_, stream, std::int64_t{grid.columns} * super_size, super_size, grid,
           columns_.bins, columns_.first_super);
    launch(place_columns_, stream, super_size, super_size, grid, columns_.first_super,
           slots_.own_end);
    launch(order_atoms_, stream, filled, plain_group, grid, filled, places_, columns_.bins,
           columns_.first_super, sources_);
    launch(arrange_clusters_, stream, slots_.count(), super_size, grid, sources_, places_,
           old_positions_, old_velocities_, old_tags_, kinds_, slots_.positions, slots_.velocities,
           slots_.forces, slots_.tags, slots_.coefficients, slots_.slot_of_atom, columns_.boxes,
           columns_.column_of_super);
  });
}

std::vector<int> SlotSorter::own_order() {
  static const DeviceLabel label("download atoms", Phase::transfer);
  host_tags_.resize(slots_.count());
  queue_.run(label, {}, [&] { slots_.tags.download(Stream::local, host_tags_.items()); });
  queue_.wait(Stream::local);
  std::vector<int> order;
  order.reserve(slots_.own_atoms);
  for (const Tag& tag : host_tags_.items()) {
    if (tag.atom < 0 || tag.atom >= slots_.own_atoms || tag.role == role_hydrogen) continue;
    for (int k = 0; k < (tag.role == role_oxygen ? 3 : 1); ++k) order.push_back(tag.atom + k);
  }
  return order;
}

}  // namespace mdperf::md::gpu
