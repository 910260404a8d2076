/// The probe on GPUs. Work is timed by the host's clock, from an idle device to an idle device.
#pragma once

#include "miniapp/accelerator/accelerator.hpp"
#include "probe/trials.hpp"

namespace mdperf::probe {

/// The first device and those of its model. `choice` is a GPU back end, which throws InputError if
/// it has none; auto, which takes any but never a CPU; or off.
std::vector<md::DeviceInfo> choose_gpus(std::string_view choice);

/// All but `count` and `fft_times`. Throws DeviceError, also if a kernel's result is wrong.
Gpu measure_gpu(md::Accelerator& device, const Effort& effort);

/// Those of PME meshes from some thousands of atoms to some millions, as far as memory allows.
std::vector<int> fft_edges(const md::DeviceInfo& device);
std::vector<TimedFft> measure_ffts(md::Accelerator& device, std::span<const int> edges,
                                   const Effort& effort);

Link measure_host_link(md::Accelerator& device, const Effort& effort);
/// Empty if the two have no direct path.
Link measure_peer_link(md::Accelerator& device, md::Accelerator& peer, const Effort& effort);

/// Times `repeats` calls of `launch`, and the wait for what they put into the local stream.
Trial stream_trial(md::Accelerator& device, std::function<void()> launch);

}  // namespace mdperf::probe
