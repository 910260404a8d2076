/// BabelStream and GPU-STREAM, its first name: the table, `--csv` and `--triad-only`.
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "importers/benchmarks/findings.hpp"
#include "importers/csv.hpp"
#include "importers/fields.hpp"

namespace mdperf::importers::benchmarks {
namespace {

/// The bytes in the unit that starts `text`, which is in lower case: "mb", "mibytes/sec".
std::optional<double> bytes_in(std::string_view text) {
  const std::size_t power = text.size() < 2 ? 3 : std::string_view("kmg").find(text[0]);
  if (power > 2) return std::nullopt;
  const bool is_binary = text.substr(1).starts_with("ib");
  if (!is_binary && text[1] != 'b') return std::nullopt;
  return std::pow(is_binary ? 1024 : 1000, power + 1);
}

std::optional<Processor> processor_of(std::string_view implementation, std::string_view device) {
  if (contains_any(implementation, {"cuda", "hip"})) return Processor::gpu;
  if (contains_any(device, {"cpu", "xeon", "epyc", "ryzen", "core(tm)", "pthread", "host"})) {
    return Processor::cpu;
  }
  if (contains_any(device, {"gpu", "nvidia", "tesla", "geforce", "quadro", "radeon", "instinct",
                            "gfx", "graphics", "sxm", "pcie"})) {
    return Processor::gpu;
  }
  if (contains_any(implementation, {"tbb", "serial"})) return Processor::cpu;
  return std::nullopt;
}

class BabelReader {
 public:
  explicit BabelReader(Findings& found) : found_(found) {}

  void take(const std::string& text) {
    const std::string line = lower_case(text);
    if (line == "babelstream" || line == "gpu-stream") {
      run_ = {.is_named = true};
    } else if (line.starts_with("version:") && run_.is_named) {
      run_.version = after(text, ":");
    } else if (line.starts_with("implementation:")) {
      run_.implementation = after(text, ":");
    } else if (line.starts_with("using ") && contains(line, " device ")) {
      run_.device = trim(std::string_view(text).substr(line.find(" device ") + 8));
      if (run_.implementation.empty()) run_.implementation = words(text)[1];
    } else if (line.starts_with("total size:")) {
      const auto cells = words(line);
      const auto size = Numbers(line).real(0, 1e-3, 1e9);
      if (size && cells.size() > 3 && bytes_in(cells[3])) run_.bytes = *size * *bytes_in(cells[3]);
    } else if (line.starts_with("validation failed")) {
      run_.has_failed = true;
    } else if (line.starts_with("function")) {
      heading_ = cells_of(line);
    } else if (line.starts_with("triad") && !line.starts_with("triad:")) {
      take_row(cells_of(line));
    } else if (line.starts_with("bandwidth (") && run_.is_named) {
      add(Numbers(after(line, ":")).real(0, 0, 1e15), bytes_in(after(line, "(")));
    }
  }

 private:
  struct Run {
    bool is_named = false;
    bool has_failed = false;
    std::string version, implementation, device;
    std::optional<double> bytes;
  };

  static Cells cells_of(std::string_view line) {
    if (line.find_first_of(",;") != std::string_view::npos) {
      return split_cells(line, separator_of(line));
    }
    const auto found = words(line);
    return {found.begin(), found.end()};
  }

  void take_row(const Cells& row) {
    const auto number_under = [&](std::string_view name) {
      const auto cell =
          static_cast<std::size_t>(std::ranges::find(heading_, name) - heading_.begin());
      return cell < std::min(row.size(), heading_.size()) ? parse_number(row[cell]) : std::nullopt;
    };
    if (row.size() < std::min<std::size_t>(heading_.size(), 5)) return;
    if (const auto elements = number_under("n_elements")) {
      if (row.size() != heading_.size()) return;
      run_.bytes = 3 * *elements * number_under("sizeof").value_or(8);
    }
    for (const std::string_view name : heading_) {
      const auto unit = bytes_in(name.starts_with("max_") ? name.substr(4) : name);
      if (unit) return add(number_under(name), unit);
    }
  }

  void add(std::optional<double> rate, std::optional<double> unit) {
    const Run run = std::exchange(run_, {});
    if (run.has_failed) {
      found_.remarks.emplace_back("a BabelStream run failed its validation, and is not used");
    }
    if (run.has_failed || !rate || !unit) return;
    const std::string implementation = lower_case(run.implementation);
    std::string tool = "BabelStream triad";
    for (const std::string& part : {run.version, run.implementation}) {
      if (!part.empty()) tool += " " + part;
    }
    const auto processor = processor_of(implementation, lower_case(run.device));
    found_.roofs.push_back({.credit = {tool},
                            .field = "memory_bandwidth",
                            .value = *rate * *unit,
                            .processor = processor,
                            .is_openmp = implementation == "openmp",
                            .device = run.device,
                            .working_set = run.bytes});
  }

  Findings& found_;
  Run run_;
  Cells heading_;
};

}  // namespace

void read_babelstream(Lines lines, Findings& found) {
  BabelReader reader(found);
  for (const std::string& line : lines) reader.take(line);
}

}  // namespace mdperf::importers::benchmarks
