/// Sends a resident rank's atoms to its PME rank, and adds the forces that come back.
#pragma once

#include "miniapp/gpu/message_buffer.hpp"
#include "miniapp/gpu/slots.hpp"
#include "miniapp/mesh/mesh_ranks.hpp"

namespace mdperf::md::gpu {

/// It works in the mesh stream, and a step calls these in the order below.
class RemoteMesh {
 public:
  /// Throws InputError if the PME ranks cannot share out the grid.
  RemoteMesh(Queue& queue, const BackendContext& context, const Slots& slots, GpuComm comm);

  /// Takes the own atoms' positions from where the local stream is.
  void pack();
  /// Waits for the device, which may have been given other work since `pack`.
  void send(bool with_sums);
  /// Waits for the PME rank. The local stream goes on once the forces have been added.
  ForceSums add_forces();

 private:
  static constexpr Stream stream = Stream::mesh;

  Queue& queue_;
  const Domain& domain_;
  const Slots& slots_;
  MessageBuffer<Float4> positions_;
  MessageBuffer<Float4> forces_;
  Kernel& collect_;
  Kernel& place_;
  MeshClient<float> client_;  ///< Last, so that it waits before the buffers go.
};

}  // namespace mdperf::md::gpu
