// The mesh of a PME rank that has a GPU.
#include <algorithm>

#include "miniapp/gpu/device_mesh.hpp"
#include "miniapp/gpu/gpu_backend.hpp"
#include "miniapp/gpu/host_sums.hpp"

namespace mdperf::md {
namespace gpu {
namespace {

class GpuMesh final : public Mesh<float> {
  static constexpr Stream stream = Stream::mesh;

 public:
  GpuMesh(Accelerator& device, const Vec3& box, const Ewald& ewald)
      : queue_(device),
        sums_(queue_, stream),
        mesh_(queue_, stream, box, ewald, sums_),
        positions_(device),
        forces_(device),
        end_(device, 1),
        staged_(device),
        staged_end_(device, 1) {}

  void start(std::span<const Float4> atoms, const Vec3& origin, bool with_sums) override {
    static const DeviceLabel upload("upload positions", Phase::transfer);
    static const DeviceLabel download("download forces", Phase::transfer);
    const int count = staged_end_.items()[0] = static_cast<int>(atoms.size());
    with_sums_ = with_sums;
    positions_.resize(count);
    forces_.resize(count);
    staged_.resize(count);
    queue_.run(upload, {}, [&] {
      std::ranges::copy(atoms, staged_.items().begin());
      positions_.upload(stream, staged_.items());
      end_.upload(stream, staged_end_.items());
      forces_.fill(stream, 0);
    });
    if (with_sums) sums_.clear();
    mesh_.add_forces({positions_, forces_, end_, count, count, origin}, with_sums);
    queue_.run(download, {}, [&] { forces_.download(stream, staged_.items()); });
  }

  ForceSums finish(std::span<Float4> forces) override {
    queue_.wait(stream);
    add_device_forces(staged_.items(), forces, 1);
    if (!with_sums_) return {};
    const Vec3 total = sums_.total();
    return {total[0], total[1]};
  }

  [[nodiscard]] double resident_bytes() const override {
    return mesh_.bytes() + static_cast<double>(positions_.bytes() + forces_.bytes());
  }

 private:
  Queue queue_;
  Tally sums_;
  DeviceMesh mesh_;
  DeviceArray<Float4> positions_;
  DeviceArray<Float4> forces_;
  DeviceArray<int> end_;
  PinnedArray<Float4> staged_;
  PinnedArray<int> staged_end_;
  bool with_sums_ = false;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<Mesh<float>> make_gpu_mesh(Accelerator& device, const Vec3& box,
                                           const Ewald& ewald) {
  return std::make_unique<gpu::GpuMesh>(device, box, ewald);
}

}  // namespace mdperf::md
