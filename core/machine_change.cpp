#include "core/machine_change.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace mdperf {
namespace {

constexpr double largest_count = 1e5;

/// The figures that change in proportion to each key.
const std::map<std::string, std::vector<std::string>>& followers() {
  static const std::map<std::string, std::vector<std::string>> table{
      {"cpu.cores",
       {"cpu.fp32", "cpu.fp64", "cpu.l1_bandwidth", "cpu.l2_bandwidth", "cpu.l3_bandwidth"}},
      {"cpu.clock",
       {"cpu.fp32", "cpu.fp64", "cpu.core_fp32", "cpu.core_fp64", "cpu.l1_bandwidth",
        "cpu.l2_bandwidth", "cpu.core_l1_bandwidth", "cpu.core_l2_bandwidth"}},
      {"gpu.units", {"gpu.fp32", "gpu.fp64", "gpu.shared_bandwidth"}},
      {"gpu.clock", {"gpu.fp32", "gpu.fp64", "gpu.l2_bandwidth", "gpu.shared_bandwidth"}},
      {"cpu.fp32", {"cpu.core_fp32"}},
      {"cpu.fp64", {"cpu.core_fp64"}},
      {"cpu.l1_bandwidth", {"cpu.core_l1_bandwidth"}},
      {"cpu.l2_bandwidth", {"cpu.core_l2_bandwidth"}},
      {"cpu.l3_bandwidth", {"cpu.core_l3_bandwidth"}},
      {"cpu.memory_bandwidth", {"cpu.core_memory_bandwidth"}}};
  return table;
}

void scale_followers(Machine& machine, const MachineKey& leader, double factor) {
  const auto found = followers().find(leader.name);
  if (found == followers().end() || factor == 1) return;
  for (const std::string& name : found->second) {
    if (Figure& figure = machine_key(name).of(machine)) {
      figure = Sourced{figure->value * factor, Origin::estimated, "scaled with " + leader.name};
    }
  }
}

/// Keeps the protocol steps of a measured curve while its line, latency + bytes / bandwidth, moves.
void move_curves(Link& link, const Link& before) {
  if (!before.latency || !before.bandwidth) return;
  const double latency = link.latency->value;
  const double bandwidth = link.bandwidth->value;
  if (latency == before.latency->value && bandwidth == before.bandwidth->value) return;
  for (TimedMessage& message : link.point_to_point) {
    const double old_line = before.latency->value + message.bytes / before.bandwidth->value;
    const double new_line = latency + message.bytes / bandwidth;
    message.seconds = new_line < old_line ? message.seconds * new_line / old_line
                                          : message.seconds + new_line - old_line;
  }
  link.allreduce.clear();
  link.alltoall.clear();
  link.collective_ranks.reset();
}

bool sets_fft_times(const MachineKey& key) {
  const auto is = [&](auto... fields) { return ((key.field() == fields) || ...); };
  return key.section() == "gpu" && !is("count", "memory", "power", "fp64");
}

double checked(const MachineKey& key, double value) {
  if (key.dimension != Dimension::count) return value;
  if (value > largest_count) throw InputError("is too large");
  if (value < 1 || value != std::round(value)) throw InputError("must be a whole number");
  return value;
}

MachineChange parse_setting(const Machine& machine, std::string_view setting) {
  const auto equals = setting.find('=');
  if (equals == std::string_view::npos) {
    throw InputError("needs KEY=VALUE, such as network.latency=1us or cpu.clock=1.5x");
  }
  const MachineKey& key = machine_key(trim(setting.substr(0, equals)));
  const std::string_view text = trim(setting.substr(equals + 1));
  Sourced figure{0, Origin::estimated, fmt::format("--set {}", setting)};
  if (!text.ends_with('x') && !text.ends_with('X')) {
    figure.value = parse_figure(key, text);
    return {&key, figure};
  }
  const double factor = parse_quantity(text.substr(0, text.size() - 1), Dimension::count);
  if (!key.of(machine)) {
    throw InputError(
        fmt::format("{} has no {} to multiply; give a value instead", machine.name, key.name));
  }
  const double product = key.of(machine)->value * factor;
  figure.value = checked(key, key.dimension == Dimension::count ? std::round(product) : product);
  return {&key, figure};
}

}  // namespace

double parse_figure(const MachineKey& key, std::string_view text) {
  return checked(key, parse_quantity(text, key.dimension));
}

void apply_changes(Machine& machine, std::span<const MachineChange> changes) {
  const Machine before = machine;
  // The keys list leaders before their followers, so a follower that is set too has the last word.
  for (const MachineKey& key : machine_keys()) {
    for (const MachineChange& change : changes) {
      if (change.key != &key) continue;
      Figure& figure = key.of(machine);
      if (figure) scale_followers(machine, key, change.figure.value / figure->value);
      figure = change.figure;
      if (key.name == "cpu.memory_bandwidth") machine.cpu.numa_bandwidths.clear();
      if (sets_fft_times(key)) machine.gpu.fft_times.clear();
    }
  }
  for (const LinkSection& section : link_sections()) {
    move_curves(machine.*section.link, before.*section.link);
  }
}

Machine with_settings(Machine machine, std::span<const std::string> settings) {
  std::vector<MachineChange> changes;
  for (const std::string& setting : settings) {
    try {
      const MachineChange change = parse_setting(machine, setting);
      if (std::ranges::count(changes, change.key, &MachineChange::key) > 0) {
        throw InputError(change.key->name + " is set twice");
      }
      changes.push_back(change);
    } catch (const InputError& error) {
      throw UsageError(fmt::format("--set {}: {}", setting, error.what()));
    }
  }
  apply_changes(machine, changes);
  if (!settings.empty()) machine.name += " with " + listed(settings, "and");
  return machine;
}

}  // namespace mdperf
