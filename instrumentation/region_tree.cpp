#include "instrumentation/region_tree.hpp"

#include <algorithm>

#include "core/recording/merge.hpp"

namespace mdperf::detail {
namespace {

std::optional<double> if_counted(double value) {
  return value > 0 ? std::optional(value) : std::nullopt;
}

RegionTiming timing_of(const Node& node) {
  std::int64_t self_ns = node.inclusive_ns;
  for (const Node& child : node.children) self_ns -= child.inclusive_ns;
  return {.name = node.label->name,
          .parent = path_of(node.parent),
          .phase = node.label->phase,
          .calls = node.calls,
          .seconds = of_one_rank(to_seconds(std::max<std::int64_t>(0, self_ns))),
          .work = counted(node.work)};
}

void append_children(const Node& node, std::vector<const Node*>& nodes) {
  for (const Node& child : node.children) {
    nodes.push_back(&child);
    append_children(child, nodes);
  }
}

}  // namespace

std::optional<CountedWork> counted(const Work& work) {
  if (work.flops <= 0 && work.bytes <= 0 && work.streamed_bytes <= 0) return std::nullopt;
  return CountedWork{work.flops, if_counted(work.useful_flops), if_counted(work.bytes),
                     if_counted(work.streamed_bytes)};
}

std::optional<std::string> path_of(const Node* node) {
  if (node == nullptr || node->parent == nullptr) return std::nullopt;
  const auto above = path_of(node->parent);
  return above ? *above + "/" + node->label->name : node->label->name;
}

Node* Node::find_child(const RegionName* wanted) {
  const auto found = std::ranges::find(children, wanted, &Node::label);
  return found != children.end() ? &*found : nullptr;
}

Node* Node::add_child(const RegionName* name) {
  return &children.emplace_back(Node{.label = name, .parent = this});
}

std::vector<const Node*> RegionTree::nodes() const {
  std::vector<const Node*> all;
  append_children(root, all);
  all.push_back(&root);
  return all;
}

std::vector<RegionTiming> RegionTree::timings() const {
  std::vector<RegionTiming> all;
  for (const Node* node : nodes()) all.push_back(timing_of(*node));
  return all;
}

}  // namespace mdperf::detail
