#include "model/plan/notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace mdperf::plan {
namespace {

/// Where one-off costs slowed a measured run noticeably, the plan is faster than its log.
void note_long_run(const Site& site, Notes& notes) {
  constexpr double noticeable = 1.05;
  std::map<int, Layout> measured;
  for (const MeasuredPoint& run : site.measured) {
    if (run.atoms == site.atoms) measured.emplace(*run.layout.nodes, run.layout);
  }
  const Target home{site.forecast->main_machine()};
  std::pair<double, int> most{0, 0};
  for (const auto& [nodes, layout] : measured) {
    Question question = site.long_run(layout);
    const auto endless = site.forecast->predict(question, home).estimate;
    question.steps.reset();
    const auto brief = site.forecast->predict(question, home).estimate;
    if (endless && brief) most = std::max(most, {brief->seconds / endless->seconds, nodes});
  }
  if (most.first < noticeable) return;
  notes.assume(fmt::format(
      "The run is long, so PME tuning and the final output cost it nothing. That makes it up to {} "
      "faster than the measured runs, on {}.",
      format_percent(most.first - 1), format_count(most.second, "node")));
}

}  // namespace

void add_notes(const std::vector<Site>& sites, const Request& request, Plan& plan) {
  Notes notes{.assumptions = plan.assumptions, .warnings = plan.warnings};
  std::array<std::size_t, 2> runs{};
  for (const Site& site : sites) {
    std::size_t& of_its_kind = runs[site.on_gpus ? 1 : 0];
    of_its_kind = std::max(of_its_kind, site.measured.size());
    for (const std::string& sentence : site.forecast->notes().assumptions) notes.assume(sentence);
    for (const std::string& sentence : site.forecast->notes().warnings) notes.warn(sentence);
  }
  plan.runs = runs[0] + runs[1];
  const Site& site = sites[plan.choice.site];
  if (site.forecast->follows_phases()) note_long_run(site, notes);
  if (request.question.atoms.empty() && std::ranges::any_of(site.measured, [&](const auto& run) {
        return run.atoms != site.atoms;
      })) {
    notes.assume(fmt::format("The runs are of several sizes; --atoms plans for another than {}.",
                             format_count(site.atoms)));
  }
  if (plan.choice.layout.nodes > 1) note_network(site.target.machine, notes);
  const bool is_priced = request.prices.gpu_hour || !request.prices.node_hour.empty();
  plan.cost_unit = is_priced ? request.prices.unit : site.charges_gpus ? "GPU-hours" : "node-hours";
  if (!is_priced && sites.size() > 1) {
    notes.assume("An hour costs the same on every machine; --price MACHINE=PRICE changes that.");
  }
  for (const Scaling& scaling : plan.scaling) {
    const Option& any = scaling.sizes.front();
    notes.assume(
        !any.kwh ? fmt::format("The power of {} is not known; --set cpu.power=450W gives a node's.",
                               any.machine)
        : any.power == Origin::measured
            ? "Energy is scaled from the nearest run whose power was measured."
            : "Energy is estimated from the chips' ratings, and is of the chips alone.");
  }
  plan.assumptions = notes.assumptions;
  plan.warnings = notes.warnings;
}

}  // namespace mdperf::plan
