#include "miniapp/accelerator/guards.hpp"
#include "miniapp/accelerator/opencl/context.hpp"
#include "miniapp/accelerator/opencl/vkfft.h"

namespace mdperf::md::opencl {

#ifdef MDPERF_HAS_VKFFT

namespace {

void check_vkfft(int status, std::string_view call) {
  if (status == 0) return;
  throw DeviceError(
      fmt::format("{} failed with status {} (see VkFFTResult in vkFFT.h)", call, status));
}

class OpenclFft final : public Fft {
 public:
  OpenclFft(Context& context, Stream stream, const FftShape& shape, Memory& values,
            Memory& spectrum)
      : context_(context), stream_(stream) {
    const Grid& grid = shape.grid;
    VkfftPlan* plan = nullptr;
    check_vkfft(vkfft_create(context.device(), context.handle(), grid.data(), shape.axes(),
                             on_device<DeviceMemory>(values).buffer(),
                             on_device<DeviceMemory>(spectrum).buffer(), &plan),
                fmt::format("initializeVkFFT of {} x {} x {}", grid[0], grid[1], grid[2]));
    plan_.reset(plan);
  }
  ~OpenclFft() override { context_.settle(); }

  void forward() override { transform("fft_forward", -1); }
  void backward() override { transform("fft_backward", 1); }

 private:
  void transform(std::string_view name, int sign) {
    context_.submit_several(stream_, {.kernel = name}, [&](cl_command_queue queue) {
      check_vkfft(vkfft_enqueue(plan_.get(), queue, sign), "VkFFTAppend");
    });
  }

  Context& context_;
  Stream stream_;
  std::unique_ptr<VkfftPlan, decltype(&vkfft_destroy)> plan_{nullptr, vkfft_destroy};
};

}  // namespace

std::unique_ptr<Fft> make_fft(Context& context, Stream stream, const FftShape& shape,
                              Memory& values, Memory& spectrum) {
  return std::make_unique<OpenclFft>(context, stream, shape, values, spectrum);
}

#else

std::unique_ptr<Fft> make_fft(Context&, Stream, const FftShape&, Memory&, Memory&) {
  throw DeviceError(
      "this build has no FFT for OpenCL; build it where VkFFT's vkFFT.h is installed");
}

#endif

}  // namespace mdperf::md::opencl
