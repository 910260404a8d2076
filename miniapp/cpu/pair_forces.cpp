#include "miniapp/cpu/atom_arrays.hpp"
#include "miniapp/cpu/cluster_pairs.hpp"

namespace mdperf::md {
namespace {

class ClusterPairForces final : public PairForces {
 public:
  ClusterPairForces(const BackendContext& context, int threads)
      : pairs_(context, threads), is_embedded_(context.field.embedded() != nullptr) {}

  void search(std::span<const Atom> atoms) override {
    static const RegionLabel label("pair search", Phase::search);
    Region region(label);
    region.count(pairs_.search(atoms, {}));
  }

  void add_densities(std::span<const Quad<float>> positions, std::span<Quad<float>> forces,
                     const StepPlan& plan) override {
    pairs_.load_positions(positions);
    pairs_.prune(plan);
    pairs_.add_densities();
    pairs_.unload(Field::density, forces);
  }

  ForceSums add_forces(std::span<const Quad<float>> positions, std::span<Quad<float>> forces,
                       const StepPlan& plan) override {
    pairs_.load_positions(positions);
    if (!is_embedded_) pairs_.prune(plan);
    const ForceSums sums = pairs_.add_forces(plan.sums);
    pairs_.unload(Field::force, forces);
    return sums;
  }

 private:
  ClusterPairs<float> pairs_;
  bool is_embedded_;
};

}  // namespace

std::unique_ptr<PairForces> make_pair_forces(const BackendContext& context, int threads) {
  return std::make_unique<ClusterPairForces>(context, threads);
}

}  // namespace mdperf::md
