/// The reciprocal part of the Ewald sum, by smooth particle-mesh Ewald (Essmann et al., J. Chem.
/// Phys. 103, 8577, 1995). Grid point 0 lies at the box's corner. A mesh opens its own regions.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "miniapp/decomposition.hpp"
#include "miniapp/force_field.hpp"
#include "miniapp/teams.hpp"

namespace mdperf::md {

/// Both calls are collective. Other work may come between them.
template <class Real>
class Mesh {
 public:
  Mesh() = default;
  Mesh(const Mesh&) = delete;
  Mesh& operator=(const Mesh&) = delete;
  virtual ~Mesh() = default;

  /// Positions and charges, which stay untouched until `finish`. An atom is at `origin` plus its
  /// position, in any periodic image.
  virtual void start(std::span<const Quad<Real>> atoms, const Vec3& origin, bool with_sums) = 0;
  /// Adds to the first three numbers of each force. The shares that the ranks get add up to the
  /// mesh's sums, without the self-energy.
  virtual ForceSums finish(std::span<Quad<Real>> forces) = 0;

  [[nodiscard]] virtual double resident_bytes() const = 0;
};

/// On FFTW, spread over `ranks`. Throws InputError if the grid is too coarse for so many.
template <class Real>
std::unique_ptr<Mesh<Real>> make_cpu_mesh(const Communicator& ranks, const Vec3& box,
                                          const Ewald& ewald, int threads);

/// For a particle rank: a stand-in that has the mesh ranks do the work, or if there are none, a
/// mesh on the CPUs of the particle ranks.
template <class Real>
std::unique_ptr<Mesh<Real>> make_mesh(const Teams& teams, const Vec3& box, const Ewald& ewald,
                                      int threads);

/// For a mesh rank: answers the stand-ins with `mesh` until dismissed.
template <class Real>
void answer_particle_ranks(const Teams& teams, Mesh<Real>& mesh,
                           const std::function<void(int)>& on_signal);

/// Collective over the particle ranks. Does nothing if there are no mesh ranks.
void signal_mesh_ranks(const Teams& teams, int signal);

/// For a particle rank: runs `work`, and then dismisses the mesh ranks. If `work` throws an
/// InputError, UsageError or RunError, which all particle ranks must do alike,
/// `answer_particle_ranks` throws a RunError too. Stand-ins must be made and destroyed in `work`.
void with_mesh_ranks(const Teams& teams, const std::function<void()>& work);

}  // namespace mdperf::md
