#include "miniapp/accelerator/cuda/context.hpp"
#include "miniapp/accelerator/guards.hpp"

#ifdef VKFFT_BACKEND
#include "miniapp/accelerator/vkfft/plan.hpp"
#endif

namespace mdperf::md::cuda {

#ifdef VKFFT_BACKEND

namespace {

class HipFft final : public Fft {
 public:
  HipFft(Context& context, Stream stream, const FftShape& shape, Memory& values, Memory& spectrum)
      : context_(context),
        stream_(stream),
        plan_({device_at(context.info().index)}, shape, on_device<DeviceMemory>(values).address(),
              on_device<DeviceMemory>(spectrum).address()) {}
  ~HipFft() override { context_.settle(); }

  void forward() override { transform("fft_forward", -1); }
  void backward() override { transform("fft_backward", 1); }

 private:
  void transform(std::string_view name, int sign) {
    context_.submit(stream_, {.kernel = name}, [&](CUstream queue) { plan_.enqueue(queue, sign); });
  }

  Context& context_;
  Stream stream_;
  OwnedVkfftPlan plan_;
};

}  // namespace

std::unique_ptr<Fft> make_fft(Context& context, Stream stream, const FftShape& shape,
                              Memory& values, Memory& spectrum) {
  context.enter();
  return std::make_unique<HipFft>(context, stream, shape, values, spectrum);
}

#else

std::unique_ptr<Fft> make_fft(Context&, Stream, const FftShape&, Memory&, Memory&) {
  throw DeviceError("this build has no FFT for HIP; build it where VkFFT's vkFFT.h is installed");
}

#endif

}  // namespace mdperf::md::cuda
