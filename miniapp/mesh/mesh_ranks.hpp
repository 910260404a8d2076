/// The messages between particle ranks and their mesh rank. A particle rank sends an order, and if
/// that asks for forces, its atoms. The forces come back, followed by a report if the sums were
/// asked for. Only MPI follows the spans of atoms and forces, so they may be in a device's memory.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "instrumentation/region.hpp"
#include "miniapp/mesh/partition.hpp"
#include "miniapp/teams.hpp"

namespace mdperf::md {

struct MeshOrder {
  enum class Kind : std::int32_t { forces, forces_and_sums, signal, dismissal, failure };

  Kind kind = Kind::forces;
  std::int32_t number = 0;  ///< Of atoms, or of the signal.
  Vec3 origin{};
};

struct MeshReport {
  ForceSums sums;
  /// A mesh rank that gets a signal has no other way to tell the rest.
  std::int64_t must_stop = 0;
};

/// A particle rank's end. It must be destroyed before the buffers that it was given.
template <class Real>
class MeshClient {
 public:
  explicit MeshClient(const Teams& teams) : server_(teams.server()), messages_(teams.world()) {}

  /// The region in which a caller makes the atoms ready and calls `send`.
  static const RegionLabel& send_label();
  /// Does not block. Both buffers are in use until `wait` returns.
  void send(std::span<const Quad<Real>> atoms, std::span<Quad<Real>> forces, const Vec3& origin,
            bool with_sums);
  ForceSums wait();

 private:
  int server_;
  MeshOrder order_;
  MeshReport report_;
  Messages messages_;
};

/// One client's among the atoms of a mesh rank, and what takes them to the origin that all share.
struct ClientAtoms {
  IndexRun run;
  Vec3 shift{};
};

/// What a mesh rank answers with. A step calls these in the order below.
template <class Real>
class MeshServer {
 public:
  MeshServer() = default;
  MeshServer(const MeshServer&) = delete;
  MeshServer& operator=(const MeshServer&) = delete;
  virtual ~MeshServer() = default;

  virtual std::span<Quad<Real>> landing(int atoms) = 0;
  /// Takes in what has landed, and returns the work that this took on the host.
  virtual Work take_atoms(std::span<const ClientAtoms> clients) = 0;
  /// Collective over the mesh ranks.
  virtual ForceSums compute(const Vec3& origin, bool with_sums) = 0;
  /// Ready to be sent, in the order of the atoms.
  virtual std::span<const Quad<Real>> forces() = 0;
};

/// Answers the clients until they dismiss it.
template <class Real>
void answer_particle_ranks(const Teams& teams, MeshServer<Real>& server,
                           const std::function<void(int)>& on_signal);

}  // namespace mdperf::md
