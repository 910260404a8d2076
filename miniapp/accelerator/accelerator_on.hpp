#pragma once

#include "miniapp/accelerator/guards.hpp"

namespace mdperf::md {

/// The calls that every module passes on to its own context.
template <class Context, class DeviceMemory, class PinnedMemory>
class AcceleratorOn : public Accelerator {
 public:
  explicit AcceleratorOn(const DeviceInfo& info, const auto&... device)
      : context_(info, device...) {}

  [[nodiscard]] const DeviceInfo& info() const final { return context_.info(); }

  std::unique_ptr<Memory> allocate(std::size_t bytes) final {
    return std::make_unique<DeviceMemory>(context_, bytes);
  }
  std::unique_ptr<Memory> allocate_pinned(std::size_t bytes) final {
    return std::make_unique<PinnedMemory>(context_, bytes);
  }
  std::unique_ptr<Fft> plan_fft(Stream stream, const FftShape& shape, Memory& values,
                                Memory& spectrum) final {
    require_fft_fits(shape, values, spectrum);
    return make_fft(context_, stream, shape, values, spectrum);
  }

  void order(Stream later, Stream earlier) final { context_.order(later, earlier); }
  void wait(Stream stream) final { context_.wait(stream); }

  void time_with_events(ActivitySink& sink) final { context_.start_timing(sink); }
  void stop_timing() final { context_.stop_timing(); }

 protected:
  Context context_;
};

}  // namespace mdperf::md
