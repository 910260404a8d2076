/// cuFFT is loaded with the first plan, so that a run without a mesh needs only the driver.
#include <cufft.h>
#include <dlfcn.h>
#include <glob.h>

#include <cstdlib>

#include "miniapp/accelerator/cuda/context.hpp"
#include "miniapp/accelerator/guards.hpp"

namespace mdperf::md::cuda {
namespace {

void* load_first_match(const std::string& pattern) {
  glob_t matches{};
  const std::unique_ptr<glob_t, decltype(&globfree)> release(&matches, globfree);
  if (glob(pattern.c_str(), 0, nullptr, &matches) != 0) return nullptr;
  for (const char* path : std::span(matches.gl_pathv, matches.gl_pathc)) {
    if (void* library = dlopen(path, RTLD_NOW)) return library;
  }
  return nullptr;
}

void* load_cufft() {
  const auto name = fmt::format("libcufft.so.{}", CUFFT_VER_MAJOR);
  if (void* library = dlopen(name.c_str(), RTLD_NOW)) return library;
  std::vector<std::string> toolkits;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CONDA_PREFIX"}) {
    if (const char* folder = std::getenv(variable)) toolkits.emplace_back(folder);
  }
  toolkits.insert(toolkits.end(), {MDPERF_CUDA_LIBRARY_DIR, "/usr/local/cuda*", "/opt/cuda*",
                                   "/opt/nvidia/hpc_sdk/*/*/math_libs"});
  for (const auto& toolkit : toolkits) {
    for (const char* folder : {"lib64", "lib", "targets/*/lib", "."}) {
      if (void* library = load_first_match(fmt::format("{}/{}/{}", toolkit, folder, name))) {
        return library;
      }
    }
  }
  throw DeviceError(
      fmt::format("this host has no cuFFT ({} is missing); set CUDA_HOME to a CUDA {} toolkit",
                  name, CUDA_VERSION / 1000));
}

const char* cufft_status_name(cufftResult status) {
  switch (status) {
    case CUFFT_INVALID_PLAN: return "CUFFT_INVALID_PLAN";
    case CUFFT_ALLOC_FAILED: return "CUFFT_ALLOC_FAILED, for want of memory";
    case CUFFT_INVALID_VALUE: return "CUFFT_INVALID_VALUE";
    case CUFFT_INTERNAL_ERROR: return "CUFFT_INTERNAL_ERROR";
    case CUFFT_EXEC_FAILED: return "CUFFT_EXEC_FAILED";
    case CUFFT_SETUP_FAILED: return "CUFFT_SETUP_FAILED";
    case CUFFT_INVALID_SIZE: return "CUFFT_INVALID_SIZE";
    default: return "see cufftResult in cufft.h";
  }
}

template <class Signature>
class CufftCall {
 public:
  CufftCall(void* library, const char* name)
      : name_(name), function_(reinterpret_cast<Signature*>(dlsym(library, name))) {
    if (function_ == nullptr) throw DeviceError(fmt::format("this host's cuFFT has no {}", name));
  }

  cufftResult unchecked(auto... arguments) const { return function_(arguments...); }
  void operator()(auto... arguments) const {
    if (const cufftResult status = unchecked(arguments...); status != CUFFT_SUCCESS) {
      throw DeviceError(fmt::format("{} failed with status {} ({})", name_,
                                    static_cast<int>(status), cufft_status_name(status)));
    }
  }

 private:
  const char* name_;
  Signature* function_;
};

struct Cufft {
  void* library = load_cufft();
  CufftCall<decltype(cufftCreate)> create{library, "cufftCreate"};
  CufftCall<decltype(cufftDestroy)> destroy{library, "cufftDestroy"};
  CufftCall<decltype(cufftSetAutoAllocation)> set_allocation{library, "cufftSetAutoAllocation"};
  CufftCall<decltype(cufftMakePlanMany)> make_plan{library, "cufftMakePlanMany"};
  CufftCall<decltype(cufftSetWorkArea)> set_work_area{library, "cufftSetWorkArea"};
  CufftCall<decltype(cufftSetStream)> set_stream{library, "cufftSetStream"};
  CufftCall<decltype(cufftExecR2C)> forward{library, "cufftExecR2C"};
  CufftCall<decltype(cufftExecC2R)> backward{library, "cufftExecC2R"};
  CufftCall<decltype(cufftExecC2C)> either_way{library, "cufftExecC2C"};
};

class Plan {
 public:
  explicit Plan(const Cufft& cufft) : cufft_(cufft) { cufft.create(&handle_); }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan() {
    if (cufft_.destroy.unchecked(handle_) != CUFFT_SUCCESS) check_release(CUDA_ERROR_UNKNOWN);
  }

  /// Returns the bytes of the work area that the plan needs.
  std::size_t make(FftShape shape, cufftType real_type, CUstream stream) {
    std::size_t bytes = 0;
    cufft_.set_allocation(handle_, 0);
    // Without embeddings, the members of a batch lie densely one after another.
    cufft_.make_plan(handle_, shape.axes(), std::span(shape.grid).last(shape.axes()).data(),
                     nullptr, 1, 0, nullptr, 1, 0, shape.is_real() ? real_type : CUFFT_C2C,
                     shape.batch(), &bytes);
    cufft_.set_stream(handle_, stream);
    return bytes;
  }
  [[nodiscard]] cufftHandle handle() const { return handle_; }

 private:
  const Cufft& cufft_;
  cufftHandle handle_ = 0;
};

class CudaFft final : public Fft {
 public:
  CudaFft(Context& context, Stream stream, const FftShape& shape, Memory& values, Memory& spectrum)
      : context_(context),
        stream_(stream),
        is_real_(shape.is_real()),
        reals_(reinterpret_cast<cufftReal*>(on_device<DeviceMemory>(values).address())),
        spectrum_(reinterpret_cast<cufftComplex*>(on_device<DeviceMemory>(spectrum).address())),
        work_area_(context, std::max(forward_.make(shape, CUFFT_R2C, context.stream(stream)),
                                     backward_.make(shape, CUFFT_C2R, context.stream(stream)))) {
    cufft_.set_work_area(forward_.handle(), work_area_.address());
    cufft_.set_work_area(backward_.handle(), work_area_.address());
  }

  void forward() override {
    context_.submit(stream_, {.kernel = "fft_forward"}, [&](CUstream) {
      if (is_real_) return cufft_.forward(forward_.handle(), reals_, spectrum_);
      cufft_.either_way(forward_.handle(), spectrum_, spectrum_, CUFFT_FORWARD);
    });
  }
  void backward() override {
    context_.submit(stream_, {.kernel = "fft_backward"}, [&](CUstream) {
      if (is_real_) return cufft_.backward(backward_.handle(), spectrum_, reals_);
      cufft_.either_way(backward_.handle(), spectrum_, spectrum_, CUFFT_INVERSE);
    });
  }

 private:
  Context& context_;
  Stream stream_;
  bool is_real_;
  cufftReal* reals_;
  cufftComplex* spectrum_;
  Cufft cufft_;
  Plan forward_{cufft_};
  Plan backward_{cufft_};
  /// Last, so that its destructor waits for the device before the plans go.
  DeviceMemory work_area_;
};

}  // namespace

std::unique_ptr<Fft> make_fft(Context& context, Stream stream, const FftShape& shape,
                              Memory& values, Memory& spectrum) {
  context.enter();
  return std::make_unique<CudaFft>(context, stream, shape, values, spectrum);
}

}  // namespace mdperf::md::cuda
