// The mesh of a PME rank that has a GPU.
#include <optional>

#include "miniapp/gpu/device_mesh.hpp"
#include "miniapp/gpu/gpu_backend.hpp"
#include "miniapp/gpu/split_mesh.hpp"
#include "miniapp/mesh/counted.hpp"

namespace mdperf::md {
namespace gpu {
namespace {

class GpuMesh final : public MeshServer<float> {
  static constexpr Stream stream = Stream::mesh;

 public:
  GpuMesh(const GpuChoice& gpu, const Communicator& ranks, const Vec3& box, const Ewald& ewald)
      : queue_(*gpu.device),
        sums_(queue_, stream),
        positions_(*gpu.device, gpu.comm),
        forces_(*gpu.device, gpu.comm),
        end_(*gpu.device, 1),
        host_end_(*gpu.device, 1),
        shift_(gpu.device->kernel("mesh_blocks", "shift_atoms")) {
    if (ranks.size() == 1) {
      whole_.emplace(queue_, stream, box, ewald, sums_);
    } else {
      split_.emplace(queue_, ranks, box, ewald, sums_, gpu.comm);
    }
  }

  std::span<Float4> landing(int atoms) override {
    host_end_.items()[0] = atoms;
    positions_.resize(atoms);
    forces_.resize(atoms);
    return positions_.for_mpi();
  }

  Work take_atoms(std::span<const ClientAtoms> clients) override {
    static const DeviceLabel upload("upload positions", Phase::transfer);
    queue_.run(upload, streaming(positions_.size(), 3, 3 * sizeof(Float4)), [&] {
      positions_.stage_in(stream);
      end_.upload(stream, host_end_.items());
      forces_.array().fill(stream, 0);
      for (const auto& [run, shift] : clients) {
        if (shift == Vec3{}) continue;
        launch(shift_, stream, run.count, plain_group, run.first, run.count, shift_of(shift),
               positions_);
      }
    });
    return {};
  }

  ForceSums compute(const Vec3& origin, bool with_sums) override {
    static const DeviceLabel download("download forces", Phase::transfer);
    const auto count = static_cast<int>(positions_.size());
    const MeshAtoms atoms{positions_.array(), forces_.array(), end_, count, count, origin};
    if (with_sums) sums_.clear();
    if (whole_) whole_->add_forces(atoms, with_sums);
    if (split_) split_->add_forces(atoms, with_sums);
    queue_.run(download, {}, [&] { forces_.stage_out(stream); });
    queue_.wait(stream);
    if (!with_sums) return {};
    const Vec3 total = sums_.total();
    return {total[0], total[1]};
  }

  std::span<const Float4> forces() override { return forces_.for_mpi(); }

 private:
  Queue queue_;
  Tally sums_;
  std::optional<DeviceMesh> whole_;
  std::optional<SplitMesh> split_;
  MessageBuffer<Float4> positions_;
  MessageBuffer<Float4> forces_;
  DeviceArray<int> end_;
  PinnedArray<int> host_end_;
  Kernel& shift_;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<MeshServer<float>> make_gpu_mesh(const GpuChoice& gpu, const Communicator& ranks,
                                                 const Vec3& box, const Ewald& ewald) {
  return std::make_unique<gpu::GpuMesh>(gpu, ranks, box, ewald);
}

}  // namespace mdperf::md
