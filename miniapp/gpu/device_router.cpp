#include "miniapp/gpu/device_router.hpp"

#include "miniapp/mesh/counted.hpp"

namespace mdperf::md::gpu {
namespace {

const DeviceLabel& atoms_label() {
  static const DeviceLabel label("pme route atoms", Phase::pme_comm);
  return label;
}

const DeviceLabel& forces_label() {
  static const DeviceLabel label("pme route forces", Phase::pme_comm);
  return label;
}

}  // namespace

DeviceRouter::DeviceRouter(Queue& queue, const Communicator& ranks, const Partition& partition,
                           GpuComm comm)
    : queue_(queue),
      ranks_(ranks),
      partition_(partition),
      located_(queue.device()),
      routes_(queue.device()),
      counts_(queue.device(), ranks.size()),
      host_counts_(queue.device(), ranks.size()),
      starts_(queue.device(), ranks.size()),
      host_starts_(queue.device(), ranks.size()),
      arrived_(queue.device(), 1),
      host_arrived_(queue.device(), 1),
      positions_(queue, ranks, comm, atoms_label()),
      forces_(queue, ranks, comm, forces_label()),
      locate_(queue.device().kernel("mesh_blocks", "locate_atoms")),
      pack_(queue.device().kernel("mesh_blocks", "pack_located")),
      add_returned_(queue.device().kernel("mesh_blocks", "add_returned")) {}

MeshAtoms DeviceRouter::deliver(const MeshAtoms& atoms, const MeshConstants& whole_grid) {
  static const RegionLabel label("PME redistribute atoms", Phase::pme_comm);
  const Region region(label);
  const int count = atoms.slots;
  constexpr std::size_t moved = 2 * sizeof(Float4) + 2 * sizeof(int);
  located_.resize(count);
  routes_.resize(count);
  queue_.run(atoms_label(), streaming(count, 17, moved), [&] {
    counts_.fill(stream, 0);
    launch(locate_, stream, count, reserve_group, count, whole_grid, shares_of(partition_, 0),
           shares_of(partition_, 1), atoms.positions, located_, routes_, counts_);
    counts_.download(stream, host_counts_.items());
  });
  queue_.wait(stream);

  const std::vector<int> received = ranks_.all_to_all(host_counts_.items());
  positions_.lay_out(host_counts_.items(), received);
  forces_.lay_out(host_counts_.items(), received);
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    host_starts_.items()[rank] = positions_.source_start(rank);
  }
  const int arrived = host_arrived_.items()[0] = static_cast<int>(positions_.target().size());
  queue_.run(atoms_label(), streaming(count, 0, moved), [&] {
    starts_.upload(stream, host_starts_.items());
    arrived_.upload(stream, host_arrived_.items());
    forces_.target().fill(stream, 0);
    launch(pack_, stream, count, plain_group, count, routes_, starts_, located_,
           positions_.source());
  });
  positions_.forward();
  return {positions_.target(), forces_.target(), arrived_, arrived, arrived};
}

void DeviceRouter::bring_back(const MeshAtoms& atoms, const MeshConstants& whole_grid) {
  static const RegionLabel label("PME redistribute forces", Phase::pme_comm);
  const Region region(label);
  forces_.backward();
  queue_.run(forces_label(), streaming(atoms.slots, 3, 3 * sizeof(Float4) + 2 * sizeof(int)), [&] {
    launch(add_returned_, stream, atoms.slots, plain_group, atoms.slots, whole_grid, routes_,
           starts_, forces_.source(), atoms.forces);
  });
}

}  // namespace mdperf::md::gpu
