/// The division of the ranks into those with particles and those that only compute the PME mesh.
#pragma once

#include <memory>

#include "miniapp/communicator.hpp"

namespace mdperf::md {

/// Rank 0 of the world is rank 0 of the particle ranks. The world is cut into blocks of consecutive
/// ranks, and the last of each computes the mesh for the others, so most often on their node.
class Teams {
 public:
  /// Collective. Throws InputError unless the particle ranks are at least as many as the others.
  explicit Teams(const Communicator& world, int mesh_ranks = 0);

  [[nodiscard]] const Communicator& world() const { return world_; }
  /// The ranks that have the same job as this one.
  [[nodiscard]] const Communicator& own() const { return own_ ? *own_ : world_; }
  [[nodiscard]] int mesh_ranks() const { return mesh_ranks_; }
  [[nodiscard]] int particle_ranks() const { return world_.size() - mesh_ranks_; }
  [[nodiscard]] bool is_mesh_rank() const { return is_mesh_rank_; }
  /// What to give `Communicator::stop_recording`.
  [[nodiscard]] Resource job() const { return is_mesh_rank_ ? Resource::pme : Resource::pp; }
  /// The ends of this rank's block, as ranks of the world, if there are mesh ranks.
  [[nodiscard]] int first_client() const { return first_client_; }
  [[nodiscard]] int server() const { return server_; }

 private:
  const Communicator& world_;
  std::unique_ptr<Communicator> own_;
  int mesh_ranks_ = 0;
  int first_client_ = 0;
  int server_ = 0;
  bool is_mesh_rank_ = false;
};

}  // namespace mdperf::md
