#include "importers/benchmarks/draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "core/statistics.hpp"
#include "core/text.hpp"

namespace mdperf::importers::benchmarks {
namespace {

/// "a", "a and b", or "a, b, c and 5 more".
std::string few_of(const std::set<std::string>& names) {
  constexpr std::size_t most = 3;
  std::vector<std::string> shown(names.begin(), names.end());
  if (shown.size() > most) {
    shown.resize(most);
    shown.push_back(fmt::format("{} more", names.size() - most));
  }
  return listed(shown, "and");
}

}  // namespace

std::optional<double> Draft::cores() const {
  const Figure& figure = options.base->cpu.cores;
  return figure ? std::optional(figure->value) : std::nullopt;
}

void Draft::warn(const std::string& sentence) {
  constexpr std::size_t most = 200;
  if (warnings.size() < most && std::ranges::count(warnings, sentence) == 0) {
    warnings.push_back(sentence);
  }
}

void Draft::warn(const Credit& credit, std::string_view predicate) {
  warn(fmt::format("{}: {} {}.", credit.file, credit.tool, predicate));
}

void Draft::set(const std::string& key, const Sourced& figure) {
  figures.push_back({&machine_key(key), figure});
  if (figure.noise > 0.25) {
    warn(fmt::format("The repeats of {} differ by {}; check that they are of one idle machine.",
                     key, format_percent(*figure.noise)));
  }
}

Sourced measured(double value, const std::vector<double>& repeats, std::span<const Credit> credits,
                 std::string_view detail) {
  std::set<std::string> tools;
  std::set<std::string> files;
  for (const Credit& credit : credits) {
    tools.insert(credit.tool);
    files.insert(std::filesystem::path(credit.file).filename().string());
  }
  Sourced figure{value, Origin::measured,
                 printable(fmt::format("{} in {}{}", few_of(tools), few_of(files), detail))};
  if (repeats.size() > 1) {
    figure.noise = noise_of(repeats);
    figure.source += fmt::format(", {} of {} runs", value == median(repeats) ? "median" : "best",
                                 repeats.size());
  }
  return figure;
}

}  // namespace mdperf::importers::benchmarks
