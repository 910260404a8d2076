#include <complex>

#include "miniapp/accelerator/guards.hpp"
#include "miniapp/accelerator/sycl/context.hpp"

#ifdef MDPERF_HAS_ONEMKL
#include <oneapi/mkl/dft.hpp>
#endif

namespace mdperf::md::oneapi {

#ifdef MDPERF_HAS_ONEMKL

namespace {

namespace dft = ::oneapi::mkl::dft;

/// oneMKL's form: the offset of the first value, and then the stride of each transformed axis.
std::vector<std::int64_t> dense_strides(const Grid& grid, int axes) {
  std::vector<std::int64_t> strides{std::int64_t{grid[1]} * grid[2], grid[2], 1};
  strides.erase(strides.begin(), strides.end() - axes);
  strides.insert(strides.begin(), 0);
  return strides;
}

template <dft::domain Domain>
class MklFft final : public Fft {
  static constexpr bool is_real = Domain == dft::domain::REAL;

 public:
  MklFft(Context& context, Stream stream, const FftShape& shape, Memory& values, Memory& spectrum)
      : context_(context),
        stream_(stream),
        values_(reinterpret_cast<float*>(on_device<DeviceMemory>(values).address())),
        spectrum_(
            reinterpret_cast<std::complex<float>*>(on_device<DeviceMemory>(spectrum).address())),
        plan_(std::vector<std::int64_t>(shape.grid.end() - shape.axes(), shape.grid.end())) {
    using enum dft::config_param;
    plan_.set_value(PLACEMENT,
                    is_real ? dft::config_value::NOT_INPLACE : dft::config_value::INPLACE);
    plan_.set_value(FWD_STRIDES, dense_strides(shape.grid, shape.axes()));
    plan_.set_value(BWD_STRIDES, dense_strides(shape.spectrum(), shape.axes()));
    plan_.set_value(NUMBER_OF_TRANSFORMS, std::int64_t{shape.batch()});
    plan_.set_value(FWD_DISTANCE, cell_count(shape.grid) / shape.batch());
    plan_.set_value(BWD_DISTANCE, cell_count(shape.spectrum()) / shape.batch());
    plan_.commit(context.queue(stream));
  }
  ~MklFft() override { context_.settle(); }

  void forward() override {
    context_.submit_several(stream_, {.kernel = "fft_forward"}, "oneMKL's forward FFT", [&] {
      if constexpr (is_real) {
        dft::compute_forward(plan_, values_, spectrum_);
      } else {
        dft::compute_forward(plan_, spectrum_);
      }
    });
  }
  void backward() override {
    context_.submit_several(stream_, {.kernel = "fft_backward"}, "oneMKL's backward FFT", [&] {
      if constexpr (is_real) {
        dft::compute_backward(plan_, spectrum_, values_);
      } else {
        dft::compute_backward(plan_, spectrum_);
      }
    });
  }

 private:
  Context& context_;
  Stream stream_;
  float* values_;
  std::complex<float>* spectrum_;
  dft::descriptor<dft::precision::SINGLE, Domain> plan_;
};

}  // namespace

std::unique_ptr<Fft> make_fft(Context& context, Stream stream, const FftShape& shape,
                              Memory& values, Memory& spectrum) {
  return checked("planning oneMKL's FFT", [&]() -> std::unique_ptr<Fft> {
    if (shape.is_real())
      return std::make_unique<MklFft<dft::domain::REAL>>(context, stream, shape, values, spectrum);
    return std::make_unique<MklFft<dft::domain::COMPLEX>>(context, stream, shape, values, spectrum);
  });
}

#else

std::unique_ptr<Fft> make_fft(Context&, Stream, const FftShape&, Memory&, Memory&) {
  throw DeviceError("this build has no FFT for SYCL; build it where oneMKL is installed");
}

#endif

}  // namespace mdperf::md::oneapi
