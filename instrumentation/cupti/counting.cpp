#include "instrumentation/cupti/counting.hpp"

#include <cupti_target.h>

#include <cmath>
#include <filesystem>

#include "instrumentation/cupti/calls.hpp"

/// Every call takes one structure, which starts with its size.
#define MDPERF_PARAMETERS(type, ...) \
  type##_Params { .structSize = type##_Params_STRUCT_SIZE, __VA_ARGS__ }
#define MDPERF_ASK(function, type, ...) \
  ask(function, #function, MDPERF_PARAMETERS(type, __VA_ARGS__))

namespace mdperf::cupti {
namespace {

/// Later launches run without counters.
constexpr std::uint32_t range_limit = 1024;

template <class Parameters>
Parameters ask(CUptiResult (*function)(Parameters*), const char* name, Parameters parameters) {
  check(function(&parameters), name);
  return parameters;
}

/// CUPTI opens these by name alone, though they lie beside it, which need not be on the path.
void load_companions() {
  Dl_info cupti{};
  if (::dladdr(reinterpret_cast<void*>(&cuptiProfilerInitialize), &cupti) == 0) return;
  for (const char* name : {"libnvperf_host.so", "libnvperf_target.so"}) {
    ::dlopen(std::filesystem::path(cupti.dli_fname).replace_filename(name).c_str(), RTLD_LAZY);
  }
}

CUcontext context_of(int device) {
  CUcontext context = nullptr;
  MDPERF_DRIVER(cuCtxGetCurrent, &context);
  if (context == nullptr) MDPERF_DRIVER(cuDevicePrimaryCtxRetain, &context, device);
  return context;
}

}  // namespace

// Nothing could be done about a failure of these two.
void Counting::Release::operator()(CUpti_Profiler_Host_Object* host) const {
  auto parameters = MDPERF_PARAMETERS(CUpti_Profiler_Host_Deinitialize, .pHostObject = host);
  cuptiProfilerHostDeinitialize(&parameters);
}

void Counting::Release::operator()(CUpti_RangeProfiler_Object* profiler) const {
  auto parameters =
      MDPERF_PARAMETERS(CUpti_RangeProfiler_Disable, .pRangeProfilerObject = profiler);
  cuptiRangeProfilerDisable(&parameters);
}

Counting::Counting(int device, std::span<const char* const> metrics) : asked_(metrics.size()) {
  load_companions();
  MDPERF_ASK(cuptiProfilerInitialize, CUpti_Profiler_Initialize);
  CUcontext context = context_of(device);
  chip_ = MDPERF_ASK(cuptiDeviceGetChipName, CUpti_Device_GetChipName,
                     .deviceIndex = static_cast<std::size_t>(device))
              .pChipName;
  auto available = MDPERF_ASK(cuptiProfilerGetCounterAvailability,
                              CUpti_Profiler_GetCounterAvailability, .ctx = context);
  availability_.resize(available.counterAvailabilityImageSize);
  available.pCounterAvailabilityImage = availability_.data();
  MDPERF_CUPTI(cuptiProfilerGetCounterAvailability, &available);
  configure(metrics);
  start(context);
}

Counting::Host Counting::make_host() const {
  return Host(MDPERF_ASK(cuptiProfilerHostInitialize, CUpti_Profiler_Host_Initialize,
                         .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
                         .pChipName = chip_.c_str(),
                         .pCounterAvailabilityImage = availability_.data())
                  .pHostObject);
}

void Counting::configure(std::span<const char* const> metrics) {
  // One unknown name would fail them all, and spoils its host object, so each is tried by itself.
  for (std::size_t place = 0; place < metrics.size(); ++place) {
    const Host trial = make_host();
    const char* name = metrics[place];
    auto one = MDPERF_PARAMETERS(CUpti_Profiler_Host_ConfigAddMetrics, .pHostObject = trial.get(),
                                 .ppMetricNames = &name, .numMetrics = 1);
    if (cuptiProfilerHostConfigAddMetrics(&one) != CUPTI_SUCCESS) continue;
    metrics_.push_back(name);
    places_.push_back(place);
  }
  if (metrics_.empty()) throw Failure(chip_ + " has none of the metrics", CUPTI_ERROR_UNKNOWN);
  host_ = make_host();
  MDPERF_ASK(cuptiProfilerHostConfigAddMetrics, CUpti_Profiler_Host_ConfigAddMetrics,
             .pHostObject = host_.get(), .ppMetricNames = metrics_.data(),
             .numMetrics = metrics_.size());
  configuration_.resize(MDPERF_ASK(cuptiProfilerHostGetConfigImageSize,
                                   CUpti_Profiler_Host_GetConfigImageSize,
                                   .pHostObject = host_.get())
                            .configImageSize);
  MDPERF_ASK(cuptiProfilerHostGetConfigImage, CUpti_Profiler_Host_GetConfigImage,
             .pHostObject = host_.get(), .configImageSize = configuration_.size(),
             .pConfigImage = configuration_.data());
}

void Counting::start(CUcontext context) {
  profiler_.reset(MDPERF_ASK(cuptiRangeProfilerEnable, CUpti_RangeProfiler_Enable, .ctx = context)
                      .pRangeProfilerObject);
  counts_.resize(MDPERF_ASK(cuptiRangeProfilerGetCounterDataSize,
                            CUpti_RangeProfiler_GetCounterDataSize,
                            .pRangeProfilerObject = profiler_.get(),
                            .pMetricNames = metrics_.data(), .numMetrics = metrics_.size(),
                            .maxNumOfRanges = range_limit, .maxNumRangeTreeNodes = range_limit)
                     .counterDataSize);
  MDPERF_ASK(cuptiRangeProfilerCounterDataImageInitialize,
             CUpti_RangeProfiler_CounterDataImage_Initialize,
             .pRangeProfilerObject = profiler_.get(), .counterDataSize = counts_.size(),
             .pCounterData = counts_.data());
  MDPERF_ASK(cuptiRangeProfilerSetConfig, CUpti_RangeProfiler_SetConfig,
             .pRangeProfilerObject = profiler_.get(), .configSize = configuration_.size(),
             .pConfig = configuration_.data(), .counterDataImageSize = counts_.size(),
             .pCounterDataImage = counts_.data(), .range = CUPTI_AutoRange,
             .replayMode = CUPTI_KernelReplay, .maxRangesPerPass = range_limit,
             .numNestingLevels = 1, .minNestingLevel = 1, .targetNestingLevel = 1);
  MDPERF_ASK(cuptiRangeProfilerStart, CUpti_RangeProfiler_Start,
             .pRangeProfilerObject = profiler_.get());
}

void Counting::note_launch(const char* kernel) {
  if (kernels_.size() < range_limit) kernels_.emplace_back(kernel != nullptr ? kernel : "unnamed");
}

void Counting::stop(detail::CountListener& listener) {
  MDPERF_ASK(cuptiRangeProfilerStop, CUpti_RangeProfiler_Stop,
             .pRangeProfilerObject = profiler_.get());
  MDPERF_ASK(cuptiRangeProfilerDecodeData, CUpti_RangeProfiler_DecodeData,
             .pRangeProfilerObject = profiler_.get());
  const std::size_t ranges =
      MDPERF_ASK(cuptiRangeProfilerGetCounterDataInfo, CUpti_RangeProfiler_GetCounterDataInfo,
                 .pCounterDataImage = counts_.data(), .counterDataImageSize = counts_.size())
          .numTotalRanges;
  if (ranges != kernels_.size()) {
    throw Failure("CUPTI measured " + std::to_string(ranges) + " ranges for " +
                      std::to_string(kernels_.size()) + " launches",
                  CUPTI_ERROR_UNKNOWN);
  }
  std::vector<double> known(metrics_.size());
  std::vector<double> values(asked_, NAN);
  for (std::size_t range = 0; range < ranges; ++range) {
    MDPERF_ASK(cuptiProfilerHostEvaluateToGpuValues, CUpti_Profiler_Host_EvaluateToGpuValues,
               .pHostObject = host_.get(), .pCounterDataImage = counts_.data(),
               .counterDataImageSize = counts_.size(), .rangeIndex = range,
               .ppMetricNames = metrics_.data(), .numMetrics = metrics_.size(),
               .pMetricValues = known.data());
    for (std::size_t i = 0; i < known.size(); ++i) values[places_[i]] = known[i];
    listener.counted(kernels_[range].c_str(), values);
  }
}

}  // namespace mdperf::cupti
