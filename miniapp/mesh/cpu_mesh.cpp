#include "miniapp/mesh/atom_router.hpp"
#include "miniapp/mesh/grid_fft.hpp"
#include "miniapp/mesh/influence.hpp"
#include "miniapp/mesh/mesh.hpp"
#include "miniapp/mesh/stencils.hpp"

namespace mdperf::md {
namespace {

/// All its work is in `finish`, so that a caller can set a GPU going after `start`.
template <class Real>
class CpuMesh final : public Mesh<Real> {
 public:
  CpuMesh(const Communicator& ranks, const Partition& partition, const Vec3& box,
          const Ewald& ewald, int threads)
      : router_(ranks, partition, box, threads),
        grid_(ranks, partition, threads),
        stencils_(grid_, ewald.order, cell_size(box, ewald.grid), threads),
        fft_(ranks, partition, grid_, threads),
        influence_(fft_.waves(), box, ewald, threads) {}

  void start(std::span<const Quad<Real>> atoms, const Vec3& origin, bool with_sums) override {
    atoms_ = atoms;
    origin_ = origin;
    with_sums_ = with_sums;
  }

  ForceSums finish(std::span<Quad<Real>> forces) override {
    stencils_.spread(router_.deliver(atoms_, origin_));
    grid_.sum_overlaps();
    fft_.forward();
    const ForceSums sums = influence_.solve(with_sums_);
    fft_.backward();
    grid_.fill_overlaps();
    stencils_.gather(router_.force_target(forces));
    router_.bring_back(forces);
    return sums;
  }

  [[nodiscard]] double resident_bytes() const override {
    return router_.resident_bytes() + grid_.resident_bytes() + stencils_.resident_bytes() +
           fft_.resident_bytes() + influence_.resident_bytes();
  }

 private:
  AtomRouter<Real> router_;
  ChargeGrid<Real> grid_;
  Stencils<Real> stencils_;
  GridFft<Real> fft_;
  Influence<Real> influence_;
  std::span<const Quad<Real>> atoms_;
  Vec3 origin_{};
  bool with_sums_ = false;
};

}  // namespace

template <class Real>
std::unique_ptr<Mesh<Real>> make_cpu_mesh(const Communicator& ranks, const Vec3& box,
                                          const Ewald& ewald, int threads) {
  return std::make_unique<CpuMesh<Real>>(ranks, partition_grid(ewald, ranks.size(), ranks.rank()),
                                         box, ewald, threads);
}

template std::unique_ptr<Mesh<float>> make_cpu_mesh(const Communicator&, const Vec3&, const Ewald&,
                                                    int);
template std::unique_ptr<Mesh<double>> make_cpu_mesh(const Communicator&, const Vec3&, const Ewald&,
                                                     int);

}  // namespace mdperf::md
