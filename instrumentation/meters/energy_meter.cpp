#include "instrumentation/meters/energy_meter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

namespace mdperf::meters {

EnergyMeter::EnergyMeter(std::vector<EnergySource> sources)
    : started_(std::chrono::steady_clock::now()) {
  std::optional<std::chrono::milliseconds> period;
  for (EnergySource& source : sources) {
    if (!source.gauges.empty()) period = std::min(period.value_or(source.period), source.period);
    tallies_.push_back({std::move(source)});
  }
  if (!period) return;
  sample();
  for (Tally& tally : tallies_) {
    if (!tally.is_current) tally.source.denial = "its counter could not be read";
  }
  try {
    sampler_ = std::thread([this, period] {
      std::unique_lock lock(mutex_);
      while (!wake_.wait_for(lock, *period, [&] { return stopping_; })) sample();
    });
  } catch (const std::system_error&) {
    for (Tally& tally : tallies_) tally.source.denial = "no thread could be started to read it";
  }
}

EnergyMeter::~EnergyMeter() { end_sampling(); }

void EnergyMeter::sample() {
  for (Tally& tally : tallies_) {
    tally.is_current = true;
    for (Gauge& gauge : tally.source.gauges) {
      const std::optional<double> joules = gauge.advance();
      std::optional<double>& part = tally.energy.*gauge.part;
      part = part.value_or(0) + joules.value_or(0);
      gauge.joules += joules.value_or(0);
      tally.is_current = tally.is_current && joules;
    }
  }
}

void EnergyMeter::end_sampling() {
  if (!sampler_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  sampler_.join();
}

std::optional<Energy> EnergyMeter::stop(std::vector<std::string>& missing) {
  end_sampling();
  sample();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started_;
  Energy total;
  for (auto& [source, energy, is_current] : tallies_) {
    if (source.gauges.empty() && !source.denial) continue;
    if (!source.denial && elapsed.count() < source.shortest_run) {
      source.denial = fmt::format("it cannot resolve a run under {} s", source.shortest_run);
    }
    if (!source.denial && !is_current) source.denial = "its counter could no longer be read";
    // Some hypervisors offer the counters and never move them.
    if (!source.denial && energy.cpu_joules.value_or(0) + energy.gpu_joules.value_or(0) == 0) {
      source.denial = "its counter stood still";
    }
    if (source.denial) {
      missing.push_back(fmt::format("no {} energy ({})", source.name, *source.denial));
      continue;
    }
    for (const auto part : {&Energy::cpu_joules, &Energy::memory_joules, &Energy::gpu_joules}) {
      if ((energy.*part).value_or(0) == 0) continue;
      total.*part = energy.*part;
      total.joules += *(energy.*part);
    }
    total.source += (total.source.empty() ? "" : " and ") + source.name;
  }
  return total.source.empty() ? std::nullopt : std::optional(total);
}

std::vector<GpuEnergy> EnergyMeter::gpu_energy() const {
  std::vector<GpuEnergy> gpus;
  for (const Tally& tally : tallies_) {
    for (const Gauge& gauge : tally.source.gauges) {
      if (tally.source.denial || gauge.pci_bus_id.empty()) continue;
      gpus.push_back({gauge.pci_bus_id, gauge.joules});
    }
  }
  return gpus;
}

}  // namespace mdperf::meters
