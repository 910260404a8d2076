#include "instrumentation/preload/ranges.hpp"

#include <algorithm>
#include <memory>

namespace mdperf::preload {
namespace {

constexpr std::size_t name_limit = 4096;
constexpr std::size_t name_length_limit = 200;
constexpr std::size_t node_limit = 512;
constexpr std::size_t depth_limit = 32;
constexpr std::size_t open_limit = 4096;
/// No domain or start/end range has this number.
constexpr Ranges::Stack call_stack = ~Ranges::Stack{1};

}  // namespace

// Never freed: other threads go on calling while the process exits.
Ranges& ranges() {
  static auto* const instance = new Ranges;
  return *instance;
}

Ranges::Ranges() {
  tree_.root.label = &outside_;
  // The thread that held the lock is not in a forked child.
  ::pthread_atfork(nullptr, nullptr, [] {
    std::construct_at(&ranges().mutex_);
    ranges().timeline_ = nullptr;
  });
}

Ranges::Name Ranges::intern(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  text = text.empty() ? "unnamed" : text.substr(0, name_length_limit);
  if (const auto known = names_.find(text); known != names_.end()) return &known->second;
  if (names_.size() >= name_limit) text = "other ranges";
  return &names_.emplace(text, detail::RegionName{std::string(text)}).first->second;
}

void Ranges::enter(Open& range, std::int64_t now) {
  range.node = nullptr;
  const auto depth = static_cast<std::size_t>(&range - open_.data());
  if (timeline_ == nullptr) return;
  detail::Node* const parent = tree_.open;
  range.node = parent->find_child(range.name);
  if (range.node == nullptr && nodes_ < node_limit && depth < depth_limit) {
    range.node = parent->add_child(range.name);
    ++nodes_;
  }
  if (range.node == nullptr) {
    overflowed_ = true;
    return;
  }
  range.entered = now;
  tree_.open = range.node;
  is_in_range = true;
}

void Ranges::leave_from(std::size_t depth, std::int64_t now) {
  for (std::size_t i = open_.size(); i-- > depth;) {
    if (open_[i].node == nullptr) continue;
    open_[i].node->inclusive_ns += now - open_[i].entered;
    tree_.open = open_[i].node->parent;
  }
  is_in_range = tree_.open != &tree_.root;
}

void Ranges::account(const Open& range, std::int64_t now) {
  if (range.node != nullptr) ++range.node->calls;
  if (timeline_ == nullptr) return;
  timeline_->add(range.name->name.c_str(), std::max(range.opened, started_), now);
}

int Ranges::open(Stack stack, Name name) {
  const std::scoped_lock lock(mutex_);
  if (!is_followed()) {
    saw_other_threads_ = true;
    return -1;
  }
  if (open_.size() == open_limit) {
    overflowed_ = true;
    return -1;
  }
  const auto depth = std::ranges::count(open_, stack, &Open::stack);
  const std::int64_t now = detail::now_ns();
  enter(open_.emplace_back(Open{stack, name, now}), now);
  return static_cast<int>(depth);
}

int Ranges::close(Stack stack, bool from_any_thread) {
  const std::scoped_lock lock(mutex_);
  if (!from_any_thread && !is_followed()) return -1;
  const auto found = std::ranges::find(open_.rbegin(), open_.rend(), stack, &Open::stack);
  if (found == open_.rend()) return -1;
  const std::int64_t now = detail::now_ns();
  const auto range = std::prev(found.base());
  leave_from(range - open_.begin(), now);
  account(*range, now);
  for (auto later = open_.erase(range); later != open_.end(); ++later) enter(*later, now);
  return static_cast<int>(std::ranges::count(open_, stack, &Open::stack));
}

void Ranges::open_call(const char* name, Phase phase) {
  detail::RegionName& call = calls_[name];
  if (call.name.empty()) call = {name, phase};
  open(call_stack, &call);
}

void Ranges::close_call() { close(call_stack, false); }

void Ranges::start(std::int64_t now, detail::TimelineLog& timeline) {
  const std::scoped_lock lock(mutex_);
  if (!is_followed()) open_.clear();
  thread_ = ::pthread_self();
  tree_.root = {.label = &outside_, .calls = 1};
  tree_.open = &tree_.root;
  is_in_range = overflowed_ = saw_other_threads_ = false;
  timeline_ = &timeline;
  started_ = now;
  nodes_ = 0;
  for (Open& range : open_) enter(range, now);
}

void Ranges::stop(std::int64_t now, RankRecord& record) {
  const std::scoped_lock lock(mutex_);
  leave_from(0, now);
  for (const Open& range : open_) account(range, now);
  open_.clear();
  timeline_ = nullptr;
  tree_.root.inclusive_ns = now - started_;
  record.regions = tree_.timings();
  if (overflowed_) {
    record.warnings.emplace_back(
        "There were too many different NVTX ranges to keep; the time of the later ones is in the "
        "ranges around them.");
  }
  if (saw_other_threads_) {
    record.warnings.emplace_back("NVTX ranges of threads other than the main one are left out.");
  }
}

}  // namespace mdperf::preload
