#include "importers/nsight/ncu_pages.hpp"

#include <algorithm>
#include <initializer_list>

#include "core/text.hpp"
#include "importers/fields.hpp"
#include "importers/nsight/quantities.hpp"

namespace mdperf::importers::nsight {
namespace {

constexpr std::size_t most_metrics = 4096;

std::string_view cell(const Cells& row, std::optional<std::size_t> column) {
  return column && *column < row.size() ? row[*column] : std::string_view();
}

/// Such a sum is a whole number, so that "7.488" can only be thousands.
bool is_whole(std::string_view name, std::string_view unit) {
  return name.ends_with(".sum") &&
         (unit == "byte" || unit == "inst" || unit == "nsecond" || unit == "ns");
}

}  // namespace

bool is_ncu_header(std::string_view line) {
  if (!contains(line, " Name") && !contains(line, " name") && !contains(line, " NAME"))
    return false;
  const std::string text = lower_case(line);
  return (contains(text, "kernel name") || contains(text, "function name")) &&
         (contains(text, "metric unit") || contains(text, "__")) &&
         split_cells(line, separator_of(line)).size() >= 3;
}

void NcuPages::read_header(const LineReader& lines) {
  finish_launch();
  separator_ = separator_of(lines.line());
  header_ = intact_cells(lines, separator_);
  units_.clear();
  const auto column = [&](std::initializer_list<std::string_view> headings) -> Column {
    for (const std::string_view heading : headings) {
      const auto found = std::ranges::find(header_, heading, lower_case);
      if (found != header_.end()) return found - header_.begin();
    }
    return std::nullopt;
  };
  kernel_ = column({"kernel name", "demangled name", "function name"});
  process_ = column({"process name", "process"});
  gpu_ = column({"device__attribute_display_name", "device name"});
  repeats_ = column({"invocations"});
  metric_ = column({"metric name"});
  unit_ = column({"metric unit"});
  value_ = column({"metric value", "average"});
  identifying_.clear();
  for (const Column part : {column({"id"}), column({"process id"}), column({"device"}),
                            column({"block size"}), column({"grid size"}), kernel_}) {
    if (part) identifying_.push_back(*part);
  }
}

void NcuPages::start_launch(const Cells& row) {
  std::string identity;
  for (const std::size_t part : identifying_) identity.append(cell(row, part)) += '\n';
  if (identity == identity_) return;
  finish_launch();
  identity_ = identity;
  const double repeats = read_number(cell(row, repeats_), '.').value_or(1);
  launch_ = {.kernel = std::string(cell(row, kernel_)),
             .process = std::string(cell(row, process_)),
             .gpu = std::string(cell(row, gpu_)),
             .repeats = static_cast<std::int64_t>(std::clamp(repeats, 1.0, 1e7))};
}

void NcuPages::add_metric(std::string_view label, std::string_view unit, std::string_view value) {
  if (label == "device__attribute_display_name") launch_.gpu = value;
  const std::string name = metric_name(label, unit);
  // Attributes such as a version are no numbers, whatever they look like.
  if (!decimal_mark_ && (!unit.empty() || !name.empty())) decimal_mark_ = decimal_mark_of(value);
  if (name.empty() || printed_.size() == most_metrics ||
      name.size() + unit.size() + value.size() > 1000)
    return;
  printed_[name] = {std::string(unit), std::string(value)};
}

bool NcuPages::read(const LineReader& lines) {
  if (is_ncu_header(lines.line())) {
    read_header(lines);
    return true;
  }
  if (!kernel_ || !contains(lines.line(), {&separator_, 1})) return false;
  const Cells row = intact_cells(lines, separator_);
  if (row.size() <= std::max(*kernel_, value_.value_or(0))) return false;
  // The program's own output may lie between the rows of the raw page.
  if (!metric_ && row.size() != header_.size() && lines.is_complete()) return false;
  if (cell(row, kernel_).empty()) {
    if (!metric_) units_ = row;
    return true;
  }
  start_launch(row);
  if (metric_) {
    add_metric(cell(row, metric_), cell(row, unit_), cell(row, value_));
    return true;
  }
  for (std::size_t i = 0; i < std::min(row.size(), header_.size()); ++i) {
    const auto [name, unit] = split_heading(header_[i]);
    // Without its unit, a scaled value would be wrong by a power of 1000.
    if (!contains(name, "__") || (unit.empty() && units_.empty())) continue;
    add_metric(lower_case(name), unit.empty() ? cell(units_, i) : unit, row[i]);
  }
  return true;
}

void NcuPages::finish_launch() {
  if (identity_.empty()) return;
  for (const auto& [name, printed] : printed_) {
    const auto& [unit, text] = printed;
    const char likely_mark = is_whole(name, unit) && contains(text, ".") ? ',' : '.';
    const auto value = read_number(text, decimal_mark_.value_or(likely_mark));
    const auto scale = scale_of(unit);
    if (value && scale) launch_.metrics[name] = *value * *scale;
    // A ratio is also nan when it is merely 0 over 0.
    if (contains(lower_case(text), "nan") && !contains(name, "pct")) launch_.failed = true;
  }
  take_(launch_);
  identity_.clear();
  printed_.clear();
}

}  // namespace mdperf::importers::nsight
