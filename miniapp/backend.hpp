/// A back end holds one rank's atoms between two pair searches, in whatever form suits it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/backends.hpp"
#include "core/profile.hpp"
#include "miniapp/decomposition.hpp"
#include "miniapp/force_field.hpp"
#include "miniapp/halo_data.hpp"
#include "miniapp/teams.hpp"

namespace mdperf::md {

/// Atoms are numbered through `home` and on through `ghosts`. A water's O, H and H follow each
/// other in `home`. Along a dimension that is not split, each atom is inside the box by itself, so
/// molecules take the nearest image there.
struct LocalAtoms {
  std::span<const Atom> home;
  std::span<const Ghost> ghosts;
  const BondedTerms& terms;  ///< Those that this rank computes.
};

/// What one step has to do.
struct StepPlan {
  double kick = 0;            ///< Time over which the forces change the velocities.
  double velocity_scale = 1;  ///< The thermostat's, applied before the kick.
  bool search = false;
  bool prune = false;  ///< A search prunes by itself.
  bool sums = false;
};

class KeptAtoms;

/// A step calls these in the order below, with the halo's exchanges in between; see simulation.cpp.
/// A back end opens its own regions.
class Backend : public HaloData {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Does the whole step, search included, if that needs neither the host nor another rank.
  virtual bool step_alone(const StepPlan& /*plan*/) { return false; }

  /// Changes the velocities by the forces, moves the atoms by one time step and constrains them.
  virtual void advance(const StepPlan& plan) = 0;
  /// If not null, every search but the first goes through it, and not through the next two.
  [[nodiscard]] virtual KeptAtoms* kept_atoms() { return nullptr; }
  /// Gives the rank's own atoms back, in an order of the back end's that keeps waters together.
  /// Along a dimension that is not split, an atom may be in any image.
  virtual void get_atoms(std::span<Atom> home) = 0;
  /// Takes the atoms and searches for pairs.
  virtual void set_atoms(const LocalAtoms& atoms) = 0;
  /// Starts what needs no ghost, if that can go on while the halo's positions travel.
  virtual void start_forces(const StepPlan& /*plan*/) {}
  /// Leaves the forces on ghosts complete. EAM calls `exchange` for densities and then for slopes.
  virtual void compute_forces(const StepPlan& plan, const std::function<void(Field)>& exchange) = 0;
  /// Leaves the forces on the rank's own atoms complete.
  virtual void finish_forces(const StepPlan& /*plan*/) {}

  /// After a step with sums. It includes the mesh's share and the charges' self-energy.
  [[nodiscard]] virtual ForceSums force_sums() = 0;
  /// As they would be after a change of the velocities by the forces over `kick`.
  [[nodiscard]] virtual MotionSums motion_sums(double kick) = 0;
  /// In the order of `get_atoms`.
  [[nodiscard]] virtual std::vector<Vec3> forces() = 0;

  /// The atom pairs in the last search's list, for load balancing. With 0, atoms alone count.
  [[nodiscard]] virtual double listed_pairs() const { return 0; }
  /// Bytes that every step touches.
  [[nodiscard]] virtual double resident_bytes() const = 0;
  [[nodiscard]] virtual Build build() const = 0;
};

class Accelerator;

struct GpuChoice {
  Accelerator* device = nullptr;  ///< This rank's; it outlives the back end.
  Offload offload = Offload::resident;
  GpuComm comm = GpuComm::staged;
  /// The device's part of the pairs, with the rest on the CPU. Empty to balance them on the way.
  std::optional<double> share = 1;
  bool graphs = true;
};

/// The cpu back end's pair list: of clusters, or for each atom with every pair once or twice.
enum class ListKind { cluster, verlet, verlet_full };

struct BackendChoice {
  std::string name = "cpu";
  Precision precision = Precision::mixed;
  int threads = 1;
  GpuChoice gpu;
  ListKind kernel = ListKind::cluster;

  [[nodiscard]] bool uses_gpu() const { return backend_has(name, &BackendKind::is_gpu); }
  [[nodiscard]] bool offloads_mesh() const { return uses_gpu() && gpu.offload >= Offload::pme; }
  /// Whether its list follows `Settings::prune_interval`. Lists of atom pairs are never pruned.
  [[nodiscard]] bool prunes() const { return name != "reference" && kernel == ListKind::cluster; }
};

/// All of it outlives the back end.
struct BackendContext {
  const Teams& teams;
  const Domain& domain;
  const Settings& settings;
  const ForceField& field;
};

/// Throws InputError for a back end that this build lacks, or that cannot run as asked.
void check_backend(const BackendChoice& choice);

/// Collective over the particle ranks, within the `particle_work` of `run_teams`.
std::unique_ptr<Backend> make_backend(const BackendChoice& choice, const BackendContext& context);

/// Collective over the world. The particle ranks do `particle_work`, and the mesh ranks serve them
/// until it ends. If all particle ranks throw, as `with_mesh_ranks` describes, the others do too.
/// On a mesh rank, `on_signal` gets what is passed to `signal_mesh_ranks` between two steps.
void run_teams(
    const BackendChoice& choice, const Teams& teams, const Vec3& box, const ForceField& field,
    const std::function<void()>& particle_work,
    const std::function<void(int)>& on_signal = [](int /*signal*/) {});

/// An upper estimate of the host memory that a rank needs for each atom, its own or a ghost.
double bytes_per_atom(const BackendChoice& choice, const Settings& settings, double density);

}  // namespace mdperf::md
