// The tracer. A callback on each launch says who made it, which costs the host less than external
// correlation does: that needs a record of every call to the driver as well.
#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_driver_cbid.h>

#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>

#include "instrumentation/cupti/activities.hpp"
#include "instrumentation/cupti/calls.hpp"
#include "instrumentation/cupti/counting.hpp"

namespace mdperf::cupti {
namespace {

using detail::DriverCall;
using detail::TracerStatus;

/// The CUDA runtime calls these too, however it is linked.
DriverCall describe_call(const std::string& name) {
  const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
  const bool is_copy = name.starts_with("cuMemcpy");
  const bool is_launch = name.starts_with("cuLaunch") && !has("HostFunc");
  return {
      .name = name.c_str(),
      .launches = is_copy || is_launch || name.starts_with("cuMemset") || name == "cuGraphLaunch",
      .waits = (is_copy && !has("Async")) || name.ends_with("Synchronize") ||
               name == "cuStreamQuery" || name == "cuEventQuery"};
}

std::uint64_t id_of(CUgraphNode node) {
  std::uint64_t id = 0;
  MDPERF_CUPTI(cuptiGetGraphNodeId, node, &id);
  return id;
}

class CuptiTracer final : public detail::Tracer {
 public:
  TracerStatus attach(detail::TraceListener& listener, bool wants_waits) override {
    if (subscriber_ != nullptr) return {.failure = "CUPTI is attached already", .is_taken = true};
    const TracerStatus status = attempt([&] {
      MDPERF_CUPTI(cuptiSubscribe, &subscriber_, on_callback, this);
      listener_ = &listener;
      enable_callbacks(wants_waits);
      start_activities(listener);
    });
    if (status.failure == nullptr) return status;
    const std::string first = failure_;
    detach();
    failure_ = first;
    return {.failure = failure_.c_str(), .is_taken = status.is_taken};
  }

  TracerStatus flush() override {
    return attempt([&] {
      flush_activities();
      const std::scoped_lock lock(failure_mutex_);
      if (const auto failure = std::exchange(in_callback_, std::nullopt)) throw Failure(*failure);
    });
  }

  TracerStatus detach() override {
    counting_.reset();
    const TracerStatus stopped = attempt(stop_activities);
    if (subscriber_ == nullptr) return stopped;
    return attempt([&] { MDPERF_CUPTI(cuptiUnsubscribe, std::exchange(subscriber_, nullptr)); });
  }

  TracerStatus start_counting(int device, std::span<const char* const> metrics) override {
    return attempt([&] {
      stop_activities();
      counting_ = std::make_unique<Counting>(device, metrics);
    });
  }

  TracerStatus stop_counting(detail::CountListener& listener) override {
    return attempt([&] {
      if (const auto counting = std::move(counting_)) counting->stop(listener);
    });
  }

 private:
  TracerStatus attempt(auto action) {
    try {
      action();
      return {};
    } catch (const Failure& failure) {
      failure_ = failure.what();
      return {failure_.c_str(),
              failure.result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED ||
                  failure.result == CUPTI_ERROR_HARDWARE_BUSY,
              failure.result == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES ||
                  failure.result == CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES};
    }
  }

  void enable_callbacks(bool wants_waits) {
    // The library may be newer than its headers, and know more calls.
    for (CUpti_CallbackId id = 1; id < calls_.size(); ++id) {
      const char* symbol = nullptr;
      if (cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &symbol) != CUPTI_SUCCESS) continue;
      const std::string_view versioned = symbol != nullptr ? symbol : "";
      DriverCall& call = calls_.at(id);
      call = describe_call(names_[id] = versioned.substr(0, versioned.find('_')));
      call.waits = call.waits && wants_waits;
      if (!call.launches && !call.waits) continue;
      MDPERF_CUPTI(cuptiEnableCallback, 1, subscriber_, CUPTI_CB_DOMAIN_DRIVER_API, id);
    }
    for (const CUpti_CallbackId id :
         {CUPTI_CBID_RESOURCE_CONTEXT_CREATED, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING,
          CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED, CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED}) {
      MDPERF_CUPTI(cuptiEnableCallback, 1, subscriber_, CUPTI_CB_DOMAIN_RESOURCE, id);
    }
    MDPERF_CUPTI(cuptiEnableCallback, 1, subscriber_, CUPTI_CB_DOMAIN_STATE,
                 CUPTI_CBID_STATE_FATAL_ERROR);
  }

  static void on_callback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                          const void* data) {
    auto& tracer = *static_cast<CuptiTracer*>(self);
    try {
      if (domain == CUPTI_CB_DOMAIN_DRIVER_API) {
        tracer.on_call(tracer.calls_.at(id), *static_cast<const CUpti_CallbackData*>(data));
      } else if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
        tracer.on_resource(id, *static_cast<const CUpti_ResourceData*>(data));
      } else {
        check(static_cast<const CUpti_StateData*>(data)->notification.result, "tracing");
      }
    } catch (const Failure& failure) {
      const std::scoped_lock lock(tracer.failure_mutex_);
      tracer.in_callback_ = failure;
    }
  }

  void on_call(const DriverCall& call, const CUpti_CallbackData& data) {
    if (data.callbackSite == CUPTI_API_EXIT) {
      listener_->left(call);
      return;
    }
    if (counting_ && std::string_view(call.name).starts_with("cuLaunch")) {
      counting_->note_launch(data.symbolName);
    }
    listener_->entered(call, data.correlationId);
  }

  void on_resource(CUpti_CallbackId id, const CUpti_ResourceData& data) {
    const auto* const graph = static_cast<const CUpti_GraphData*>(data.resourceDescriptor);
    if (id == CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED) {
      listener_->node_created(id_of(graph->node));
    } else if (id == CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED) {
      listener_->node_cloned(id_of(graph->node), id_of(graph->originalNode));
    } else if (id == CUPTI_CBID_RESOURCE_CONTEXT_CREATED) {
      describe_device(data.context);
    } else {
      // A context takes its records with it.
      MDPERF_CUPTI(cuptiActivityFlushAll, 0);
    }
  }

  /// Asked now, since the driver no longer answers when the process exits.
  void describe_device(CUcontext context) {
    std::uint32_t index = 0;
    MDPERF_CUPTI(cuptiGetDeviceId, context, &index);
    CUdevice device = 0;
    std::array<char, 256> name{};
    std::array<char, 32> place{};
    CUuuid uuid{};
    MDPERF_DRIVER(cuDeviceGet, &device, static_cast<int>(index));
    MDPERF_DRIVER(cuDeviceGetName, name.data(), static_cast<int>(name.size()), device);
    MDPERF_DRIVER(cuDeviceGetPCIBusId, place.data(), static_cast<int>(place.size()), device);
    MDPERF_DRIVER(cuDeviceGetUuid_v2, &uuid, device);
    std::string digits;
    for (const char byte : uuid.bytes) digits += std::to_string(byte) + ".";
    listener_->device_opened(static_cast<int>(index), name.data(), place.data(), digits.c_str());
  }

  CUpti_SubscriberHandle subscriber_ = nullptr;
  detail::TraceListener* listener_ = nullptr;
  std::array<DriverCall, CUPTI_DRIVER_TRACE_CBID_SIZE + 256> calls_;
  std::map<CUpti_CallbackId, std::string> names_;
  std::unique_ptr<Counting> counting_;
  std::string failure_;
  std::mutex failure_mutex_;
  std::optional<Failure> in_callback_;
};

}  // namespace

// Never freed: CUPTI goes on calling while the process exits.
extern "C" detail::Tracer* mdperf_tracer() {
  static auto* const tracer = new CuptiTracer;
  return tracer;
}

}  // namespace mdperf::cupti
