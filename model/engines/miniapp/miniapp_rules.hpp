#pragma once

#include "core/backends.hpp"
#include "model/engines/rules.hpp"

namespace mdperf::engines {

/// The run's own, unless that cannot drive the vendor's GPUs. Then it is one that a default build
/// has.
inline std::string miniapp_gpu_backend(const Profile& run, std::optional<GpuVendor> vendor) {
  const BackendKind* const own = find_backend(run.build.backend.value_or(""));
  if (own != nullptr && own->is_gpu && (!vendor || own->drives(*vendor)))
    return std::string(own->name);
  return vendor.value_or(GpuVendor::nvidia) == GpuVendor::nvidia ? "cuda" : "opencl";
}

/// As miniapp/app/options.cpp has them.
class MiniAppRules : public Rules {
 public:
  using Rules::Rules;

  [[nodiscard]] std::vector<Objection> objections(const Layout& layout,
                                                  std::optional<GpuVendor> vendor) const override {
    if (!(layout.gpus > 0)) return {};
    std::vector<Objection> found;
    if (layout.gpu_comm == GpuComm::direct) {
      if (!backend_has(miniapp_gpu_backend(run(), vendor), &BackendKind::can_send_direct)) {
        found.push_back({.reason = EngineNote::miniapp_opencl_not_direct, .is_to_direct = true});
      } else if (run().layout.gpu_comm != GpuComm::direct && run().build.gpu_aware_mpi != true) {
        found.push_back({.reason = EngineNote::gpu_aware_mpi_unseen,
                         .kind = Objection::Kind::unconfirmed,
                         .is_to_direct = true});
      }
    }
    if (layout.gpu_tasks != with_work(run(), tasks_of(*layout.offload))) {
      found.push_back({EngineNote::miniapp_offload_order});
    }
    if (runs_on_gpu(layout, GpuTask::pme) && layout.ranks > 1 && !(layout.pme_ranks > 0)) {
      found.push_back({EngineNote::miniapp_one_pme_rank});
    }
    return found;
  }

  [[nodiscard]] std::vector<GpuTasks> task_sets() const override {
    return {tasks_of(Offload::nonbonded), tasks_of(Offload::bonded), tasks_of(Offload::pme),
            tasks_of(Offload::resident)};
  }
  [[nodiscard]] bool runs_threads() const override { return true; }
  [[nodiscard]] bool shares_gpus() const override { return true; }
  [[nodiscard]] bool chooses_pme_ranks() const override { return has_mesh(run()); }
};

}  // namespace mdperf::engines
