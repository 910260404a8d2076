#include "miniapp/accelerator/guards.hpp"
#include "miniapp/accelerator/opencl/context.hpp"

#ifdef VKFFT_BACKEND
#include "miniapp/accelerator/vkfft/plan.hpp"
#endif

namespace mdperf::md::opencl {

#ifdef VKFFT_BACKEND

namespace {

class OpenclFft final : public Fft {
 public:
  OpenclFft(Context& context, Stream stream, const FftShape& shape, Memory& values,
            Memory& spectrum)
      : context_(context),
        stream_(stream),
        plan_({context.device(), context.handle()}, shape, on_device<DeviceMemory>(values).buffer(),
              on_device<DeviceMemory>(spectrum).buffer()) {}
  ~OpenclFft() override { context_.settle(); }

  void forward() override { transform("fft_forward", -1); }
  void backward() override { transform("fft_backward", 1); }

 private:
  void transform(std::string_view name, int sign) {
    context_.submit_several(stream_, {.kernel = name},
                            [&](cl_command_queue queue) { plan_.enqueue(queue, sign); });
  }

  Context& context_;
  Stream stream_;
  OwnedVkfftPlan plan_;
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
