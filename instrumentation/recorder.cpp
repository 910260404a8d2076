#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "core/recording/merge.hpp"
#include "instrumentation/recording.hpp"
#include "instrumentation/region_tree.hpp"
#include "instrumentation/roctx.hpp"

#ifdef MDPERF_HAS_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

namespace mdperf {
namespace {

#ifdef MDPERF_HAS_NVTX
constexpr bool has_nvtx = true;

class Range {
 public:
  explicit Range(const std::string& name) {
    static nvtxDomainRegistration_st* const shared_domain = nvtxDomainCreateA("mdperf");
    domain_ = shared_domain;
    attributes_.version = NVTX_VERSION;
    attributes_.size = sizeof attributes_;
    attributes_.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    attributes_.message.registered = nvtxDomainRegisterStringA(domain_, name.c_str());
  }
  void push() const { nvtxDomainRangePushEx(domain_, &attributes_); }
  void pop() const { nvtxDomainRangePop(domain_); }

 private:
  nvtxDomainHandle_t domain_;
  nvtxEventAttributes_t attributes_{};
};
#else
constexpr bool has_nvtx = false;

struct Range {
  explicit Range(const std::string& /*name*/) {}
  void push() const {}
  void pop() const {}
};
#endif

}  // namespace

struct detail::Label : RegionName {
  Range range;

  void push() const {
    range.push();
    if (roctx.push != nullptr) roctx.push(name.c_str());
  }
  void pop() const {
    if (roctx.pop != nullptr) roctx.pop();
    range.pop();
  }
};

namespace {

using detail::Node;

struct Recorder : detail::RegionTree {
  std::optional<std::int64_t> started;
  RankRecord record;
};
thread_local Recorder recorder;

const detail::Label* intern(std::string_view name, Phase phase) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, Phase>, detail::Label> labels;
  const std::string text(name);
  const std::scoped_lock lock(mutex);
  auto found = labels.find({text, phase});
  if (found == labels.end()) {
    found = labels.emplace(std::pair(text, phase), detail::Label{{text, phase}, Range(text)}).first;
  }
  return &found->second;
}

/// Marks the timed steps on a profiler's timeline.
const detail::Label& recording_range() { return *intern("recording", Phase::other); }

Node* enter(const detail::Label* label) {
  Node* const parent = recorder.open;
  Node* const known = parent->find_child(label);
  Node* const node = known != nullptr ? known : parent->add_child(label);
  recorder.open.store(node, std::memory_order_relaxed);
  return node;
}

}  // namespace

RegionLabel::RegionLabel(std::string_view name, Phase phase) : label_(intern(name, phase)) {}

Region::Region(const RegionLabel& label) : node_(enter(label.label_)) {
  label.label_->push();
  start_ = detail::now_ns();
}

Region::~Region() {
  node_->inclusive_ns += detail::now_ns() - start_;
  static_cast<const detail::Label*>(node_->label)->pop();
  ++node_->calls;
  recorder.open.store(node_->parent, std::memory_order_relaxed);
}

void Region::count(const Work& work) { node_->work += work; }

detail::RegionTree& detail::own_regions() { return recorder; }

void start_recording() {
  if (recorder.open != &recorder.root) throw std::logic_error("start_recording inside a region");
  recorder.root = Node{.label = intern("outside regions", Phase::other), .calls = 1};
  if (!recorder.started) recording_range().push();
  recorder.started = detail::now_ns();
}

void detail::stop_clock() {
  if (recorder.open != &recorder.root) throw std::logic_error("stop_recording inside a region");
  if (!recorder.started) throw std::logic_error("stop_recording without start_recording");
  if (recorder.root.inclusive_ns > 0) return;
  recorder.root.inclusive_ns = std::max<std::int64_t>(1, detail::now_ns() - *recorder.started);
  recording_range().pop();
}

RankRecord& detail::own_record() { return recorder.record; }

RankRecord detail::stop_record() {
  stop_clock();
  recorder.started.reset();
  recorder.record.seconds = to_seconds(recorder.root.inclusive_ns);
  recorder.record.regions = recorder.timings();
  return std::exchange(recorder.record, {});
}

Build detail::instrumented_build() { return {.nvtx = has_nvtx}; }

Profile stop_recording() {
  const RankRecord record = detail::stop_record();
  Profile profile = merge_regions({&record, 1});
  profile.build = detail::instrumented_build();
  return profile;
}

}  // namespace mdperf
