/// CUPTI's range profiler, with each kernel as a range that is replayed until all its metrics are
/// known. Each function throws Failure.
#pragma once

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "instrumentation/device/tracer.hpp"

namespace mdperf::cupti {

class Counting {
 public:
  /// Starts on the current context, or else on the device's primary one.
  Counting(int device, std::span<const char* const> metrics);

  /// The ranges have numbers for names, so the caller tells of each launch.
  void note_launch(const char* kernel);

  void stop(detail::CountListener& listener);

 private:
  struct Release {
    void operator()(CUpti_Profiler_Host_Object* host) const;
    void operator()(CUpti_RangeProfiler_Object* profiler) const;
  };
  using Host = std::unique_ptr<CUpti_Profiler_Host_Object, Release>;
  using Image = std::vector<std::uint8_t>;

  [[nodiscard]] Host make_host() const;
  void configure(std::span<const char* const> metrics);
  void start(CUcontext context);

  std::string chip_;
  Image availability_;
  std::size_t asked_ = 0;
  std::vector<const char*> metrics_;  ///< Those that the chip has,
  std::vector<std::size_t> places_;   ///< and where each was among those asked for.
  Host host_;
  Image configuration_;
  Image counts_;
  std::unique_ptr<CUpti_RangeProfiler_Object, Release> profiler_;
  std::vector<std::string> kernels_;
};

}  // namespace mdperf::cupti
