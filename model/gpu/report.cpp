#include "model/gpu/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "model/schedule/sensitivity.hpp"

namespace mdperf::gpu_model {
namespace {

using Place = std::pair<Resource, Phase>;

std::string as_time(double seconds) { return format_quantity(seconds, Dimension::time); }
std::string as_size(double bytes) { return format_quantity(bytes, Dimension::size); }
std::string as_rate(double rate) { return format_quantity(rate, Dimension::bandwidth); }

std::vector<PhaseResult> phases_of(const Step& step, const Schedule& schedule) {
  std::map<Place, PhaseResult> rows;
  std::map<Place, std::array<double, bound_count>> by_bound;
  for (const Charge& charge : step.charges) {
    const Place place{charge.resource, charge.phase};
    PhaseResult& row = rows.try_emplace(place, charge.phase, charge.resource).first->second;
    row.busy_seconds += charge.seconds;
    row.seconds += schedule.exposed(charge);
    by_bound[place][static_cast<std::size_t>(charge.bound)] += charge.seconds;
  }
  std::vector<PhaseResult> phases;
  for (auto& [place, row] : rows) {
    const auto& seconds = by_bound[place];
    row.bound = static_cast<Bound>(std::ranges::max_element(seconds) - seconds.begin());
    phases.push_back(row);
  }
  std::ranges::sort(phases, {}, [](const PhaseResult& row) {
    return std::pair(row.resource, -row.busy_seconds);
  });
  return phases;
}

std::vector<Sensitivity> sensitivities_of(const Step& step, double seconds) {
  std::vector<Sensitivity> all;
  for (const Bound bound : {Bound::compute, Bound::memory, Bound::communication, Bound::latency}) {
    std::vector<Charge> relieved = step.charges;
    for (Charge& charge : relieved) charge.seconds *= charge.bound == bound ? 0.5 : 1;
    const double saving = 1 - schedule_of(relieved, step.work).graph.seconds() / seconds;
    if (saving <= 0) continue;
    all.push_back({bound, halving_of(bound, true), saving});
  }
  std::ranges::sort(all, std::greater{}, &Sensitivity::saving);
  return all;
}

bool is_measured(const KernelWork& kernel) {
  return kernel.counted && (kernel.counted->flops || kernel.counted->dram_bytes);
}

/// `bytes` are those through L2, and `streamed_bytes` those from DRAM.
std::vector<WorkResult> totals_of(const Step& step) {
  std::map<Phase, WorkResult> totals;
  for (const KernelWork& kernel : step.work.kernels) {
    const Counts each = scaled_counts(kernel, step.work, step.figures, step.factors);
    const double atoms = kernel.atoms * kernel.ranks;
    WorkResult& total = totals.try_emplace(kernel.phase, kernel.phase).first->second;
    total.flops += atoms * each.flops;
    total.bytes += atoms * each.l2_bytes;
    total.streamed_bytes += atoms * each.streamed_bytes;
    if (is_measured(kernel)) total.origin = Origin::measured;
  }
  for (const Transfer& transfer : step.work.transfers) {
    const double ranks =
        transfer.ranks * (transfer.iterates ? step.factors[factor::iterations] : 1);
    WorkResult& total = totals.try_emplace(transfer.phase, transfer.phase).first->second;
    total.messages += ranks * transfer.count;
    total.message_bytes += ranks * transfer.bytes;
  }
  std::vector<WorkResult> results;
  results.reserve(totals.size());
  for (const auto& entry : totals) results.push_back(entry.second);
  return results;
}

LayerTrace work_trace(const Step& step) {
  const Work& work = step.work;
  LayerTrace layer{"work",
                   {fmt::format("a rank has {} ghosts; the fullest GPU holds {}",
                                format_number(work.ghosts), as_size(held_bytes(work)))}};
  for (const KernelWork& kernel : work.kernels) {
    const Counts each = scaled_counts(kernel, work, step.figures, step.factors);
    layer.lines.push_back(fmt::format(
        "{} = {} atoms x ({} cycles; {} flops, {} L2, {} DRAM: {})", name_of(kernel.phase),
        format_number(kernel.atoms * kernel.sharers), format_number(each.cycles),
        format_number(each.flops), as_size(each.l2_bytes), as_size(each.streamed_bytes),
        name_of(is_measured(kernel) ? Origin::measured : Origin::estimated)));
  }
  for (const HostWork& loop : work.host) {
    layer.lines.push_back(fmt::format("{} = {} cycles of a core, for a rank", name_of(loop.phase),
                                      format_number(loop.cycles)));
  }
  for (const Transfer& transfer : work.transfers) {
    layer.lines.push_back(fmt::format(
        "{} = {} x {}, {}, {} off the node", name_of(transfer.phase), format_number(transfer.count),
        as_size(transfer.bytes / transfer.count),
        transfer.is_direct ? "direct" : "through the host", format_percent(transfer.off_node)));
  }
  return layer;
}

LayerTrace cost_trace(const Step& step) {
  const Figures& on = step.figures;
  LayerTrace layer{
      "cost",
      {fmt::format("issue = cycles / ({} units x {:.2f} of full width x {}); L2 at {}; DRAM at {}",
                   format_number(on.units), on.issue_rate / (on.units * on.clock),
                   format_quantity(on.clock, Dimension::frequency), as_rate(on.l2_bandwidth),
                   as_rate(on.memory_bandwidth)),
       "kernel = issue + flops + L2 + DRAM + floor + last wave"}};
  std::map<Place, std::map<std::string_view, double>> places;
  for (const Charge& charge : step.charges) {
    places[{charge.resource, charge.phase}][charge.reason] += charge.seconds;
  }
  for (const auto& [place, reasons] : places) {
    double sum = 0;
    for (const auto& entry : reasons) sum += entry.second;
    std::vector<std::string> terms;
    for (const auto& [reason, seconds] : reasons) {
      if (seconds > 0.005 * sum) terms.push_back(fmt::format("{} {}", reason, as_time(seconds)));
    }
    layer.lines.push_back(fmt::format("{} on {} = {} = {}", name_of(place.second),
                                      name_of(place.first), fmt::join(terms, " + "), as_time(sum)));
  }
  return layer;
}

LayerTrace schedule_trace(const Step& step) {
  const TaskGraph graph = schedule_of(step.charges, step.work).graph;
  LayerTrace layer{"schedule"};
  for (const TaskGraph::Task& task : graph.tasks()) {
    if (task.seconds <= 0) continue;
    layer.lines.push_back(fmt::format("{} ends at {} + {} = {}", task.name,
                                      as_time(std::max(0.0, task.finish - task.seconds)),
                                      as_time(task.seconds), as_time(task.finish)));
  }
  return layer;
}

}  // namespace

Estimate estimate_of(const Step& step) {
  const Schedule schedule = schedule_of(step.charges, step.work);
  const double seconds = schedule.graph.seconds();
  Estimate estimate{.seconds = seconds,
                    .phases = phases_of(step, schedule),
                    .sensitivities = sensitivities_of(step, seconds),
                    .work = totals_of(step)};
  estimate.bound = estimate.sensitivities.front().bound;
  const auto halo = std::ranges::find(estimate.work, Phase::halo, &WorkResult::phase);
  estimate.halo_bytes = halo != estimate.work.end() ? halo->message_bytes : 0;
  estimate.halo_messages = halo != estimate.work.end() ? halo->messages : 0;
  return estimate;
}

std::vector<LayerTrace> equations_of(const Step& step) {
  return {work_trace(step), cost_trace(step), schedule_trace(step)};
}

}  // namespace mdperf::gpu_model
