#include "miniapp/gpu/remote_mesh.hpp"

#include <stdexcept>

#include "miniapp/mesh/counted.hpp"

namespace mdperf::md::gpu {
namespace {

Work handover_work(int atoms) { return streaming(atoms, 0, sizeof(int) + 2 * sizeof(Float4)); }

}  // namespace

RemoteMesh::RemoteMesh(Queue& queue, const BackendContext& context, const Slots& slots,
                       GpuComm comm)
    : queue_(queue),
      domain_(context.domain),
      slots_(slots),
      positions_(queue.device(), comm),
      forces_(queue.device(), comm),
      collect_(queue.device().kernel("copies", "collect_atoms")),
      place_(queue.device().kernel("copies", "place_atoms")),
      client_(context.teams) {
  if (context.teams.mesh_ranks() == 0) {
    throw std::invalid_argument("several resident ranks need a PME rank for their mesh");
  }
  partition_grid(*context.field.ewald(), context.teams.mesh_ranks(), 0);
}

void RemoteMesh::pack() {
  static const DeviceLabel label("download positions", Phase::transfer);
  const int own = slots_.own_atoms;
  positions_.resize(own);
  queue_.order(stream, Stream::local);
  queue_.run(label, handover_work(own), [&] {
    launch(collect_, stream, own, plain_group, 0, own, slots_.slot_of_atom, slots_.positions,
           positions_);
    positions_.stage_out(stream);
  });
}

void RemoteMesh::send(bool with_sums) {
  queue_.wait(stream);
  const Region region(MeshClient<float>::send_label());
  forces_.resize(positions_.size());
  client_.send(positions_.for_mpi(), forces_.for_mpi(), domain_.centre(), with_sums);
}

ForceSums RemoteMesh::add_forces() {
  static const DeviceLabel label("upload forces", Phase::transfer);
  const ForceSums sums = client_.wait();
  const int own = slots_.own_atoms;
  queue_.run(label, handover_work(own), [&] {
    forces_.stage_in(stream);
    launch(place_, stream, own, plain_group, 0, own, 1, slots_.slot_of_atom, slots_.forces,
           forces_);
  });
  queue_.order(Stream::local, stream);
  return sums;
}

}  // namespace mdperf::md::gpu
