#include "miniapp/teams.hpp"

#include <fmt/format.h>

#include <cstdint>

#include "core/error.hpp"

namespace mdperf::md {

Teams::Teams(const Communicator& world, int mesh_ranks) : world_(world), mesh_ranks_(mesh_ranks) {
  if (mesh_ranks < 0 || mesh_ranks > world.size() / 2) {
    throw InputError(fmt::format(
        "{} of {} ranks cannot be PME ranks, since each serves at least one other; use at most {}",
        mesh_ranks, world.size(), world.size() / 2));
  }
  if (mesh_ranks == 0) return;
  for (std::int64_t blocks = 1;; ++blocks) {
    server_ = static_cast<int>(blocks * world.size() / mesh_ranks) - 1;
    if (server_ >= world.rank()) break;
    first_client_ = server_ + 1;
  }
  is_mesh_rank_ = server_ == world.rank();
  own_ = std::make_unique<Communicator>(world, is_mesh_rank_ ? 1 : 0);
}

}  // namespace mdperf::md
