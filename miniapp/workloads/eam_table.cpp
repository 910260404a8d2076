#include "miniapp/workloads/eam_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace mdperf::md {
namespace {

struct TableLine {
  int number = 0;
  std::vector<std::string_view> words;
};

/// Those that hold something besides a # comment.
std::vector<TableLine> table_lines(std::string_view text) {
  constexpr std::string_view blanks = " \t\r";
  std::vector<TableLine> lines;
  int number = 0;
  for (std::string_view rest : split(text, text.find('\n') == text.npos ? '\r' : '\n')) {
    TableLine line{.number = ++number};
    rest = rest.substr(0, rest.find('#'));
    while (!(rest = trim(rest)).empty()) {
      line.words.push_back(rest.substr(0, rest.find_first_of(blanks)));
      rest.remove_prefix(line.words.back().size());
    }
    if (!line.words.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

/// Both formats open with free text: funcfl with one line, setfl with three.
class TableParser {
 public:
  TableParser(std::string file, std::string_view text)
      : file_(std::move(file)), lines_(table_lines(text)) {}

  EamTable parse() {
    check_units();
    const bool is_setfl = skip_to(4) && current().words.size() >= 2 &&
                          parse_number(current().words[0]) && !parse_number(current().words[1]);
    if (is_setfl) {
      read_element_names();
      read_grid();
      read_element();
    } else {
      skip_to(2);
      read_element();
      read_grid();
    }
    EmbeddedAtoms& functions = table_.functions;
    functions.embedding = read_function(density_points_, density_step_, "embedding energy");
    if (is_setfl) {
      functions.density = read_function(distance_points_, distance_step_, "density");
      functions.pair_times_r = read_function(distance_points_, distance_step_, "pair energy");
    } else {
      functions.pair_times_r = read_effective_charge();
      functions.density = read_function(distance_points_, distance_step_, "density");
    }
    if (line_ < lines_.size()) fail("the table goes on past the values that its header counts");
    return table_;
  }

 private:
  [[noreturn]] void fail(std::string_view fault) const {
    if (lines_.empty()) throw InputError(fmt::format("{}: holds no EAM table", file_));
    const int number = lines_[std::min(line_, lines_.size() - 1)].number;
    throw InputError(fmt::format("{}:{}: {}", file_, number, fault));
  }

  [[nodiscard]] const TableLine& current() const { return lines_[line_]; }

  bool skip_to(int number) {
    line_ = std::ranges::lower_bound(lines_, number, {}, &TableLine::number) - lines_.begin();
    return line_ < lines_.size();
  }

  void expect_words(std::size_t count, std::string_view what) const {
    if (line_ == lines_.size() || current().words.size() < count) {
      fail(fmt::format("expected {}, as in a LAMMPS .eam, .eam.alloy or .eam.fs file in plain text",
                       what));
    }
  }

  [[nodiscard]] double number(std::size_t word, std::string_view what) const {
    const std::string_view text = current().words[word];
    const std::optional<double> value = parse_number(text);
    if (!value) {
      fail(fmt::format("the {} is \"{}\", not a number", what, printable(text.substr(0, 40))));
    }
    return *value;
  }

  [[nodiscard]] double positive(std::size_t word, std::string_view what) const {
    const double value = number(word, what);
    if (value <= 0) fail(fmt::format("the {} is {:g}, but must be above 0", what, value));
    return value;
  }

  [[nodiscard]] std::size_t points(std::size_t word, std::string_view what) const {
    const double value = number(word, what);
    if (value < 5 || value > 1e7 || value != std::floor(value)) {
      fail(fmt::format("the {} is {:g}, not a whole number from 5 to 10 million", what, value));
    }
    return static_cast<std::size_t>(value);
  }

  void check_units() const {
    if (lines_.empty()) return;
    const auto tag = std::ranges::find(current().words, std::string_view("UNITS:"));
    if (current().words.end() - tag > 1 && tag[1] != "metal") {
      fail(fmt::format("the units are {}; use a table in metal units", printable(tag[1])));
    }
  }

  void read_element_names() {
    if (const double count = number(0, "count of elements"); count != 1) {
      fail(fmt::format("the table has {:g} elements; use one with a single element", count));
    }
    ++line_;
  }

  void read_element() {
    expect_words(4, "the atomic number, mass, lattice constant and lattice");
    table_.mass = positive(1, "mass");
    table_.lattice_constant = positive(2, "lattice constant");
    if (const std::string_view lattice = current().words[3]; lower_case(lattice) != "fcc") {
      fail(fmt::format("the lattice is {}, but the workload is an fcc crystal; use an fcc metal",
                       printable(lattice)));
    }
    ++line_;
  }

  void read_grid() {
    expect_words(5, "Nrho, drho, Nr, dr and the cut-off");
    density_points_ = points(0, "count Nrho");
    density_step_ = positive(1, "step drho");
    distance_points_ = points(2, "count Nr");
    distance_step_ = positive(3, "step dr");
    table_.cutoff = positive(4, "cut-off");
    // Many files put the cut-off at Nr dr, one step past their last value.
    const double reach = static_cast<double>(distance_points_) * distance_step_;
    if (table_.cutoff > reach + distance_step_) {
      fail(fmt::format("the cut-off is {:g}, but the values end at {:g}", table_.cutoff, reach));
    }
    ++line_;
  }

  std::vector<double> read_values(std::size_t count, std::string_view what) {
    std::vector<double> values;
    while (values.size() < count) {
      if (line_ == lines_.size()) {
        fail(fmt::format("the file ends after {} of the {} values of the {}", values.size(), count,
                         what));
      }
      values.push_back(number(word_, what));
      if (++word_ == current().words.size()) {
        word_ = 0;
        ++line_;
      }
    }
    return values;
  }

  Spline read_function(std::size_t count, double step, std::string_view what) {
    return spline_through(read_values(count, what), step);
  }

  Spline read_effective_charge() {
    // The format is defined with these rounded values of the hartree and the Bohr radius.
    constexpr double hartree_times_bohr = 27.2 * 0.529;
    std::vector<double> values = read_values(distance_points_, "effective charge");
    for (double& value : values) value *= hartree_times_bohr * value;
    return spline_through(values, distance_step_);
  }

  std::string file_;
  std::vector<TableLine> lines_;
  std::size_t line_ = 0;
  std::size_t word_ = 0;
  std::size_t density_points_ = 0;
  std::size_t distance_points_ = 0;
  double density_step_ = 0;
  double distance_step_ = 0;
  EamTable table_;
};

}  // namespace

Spline spline_through(const std::vector<double>& values, double spacing) {
  const std::size_t last = values.size() - 1;
  const auto slope = [&](std::size_t k) {
    if (k == 0) return values[1] - values[0];
    if (k == last) return values[k] - values[k - 1];
    if (k == 1 || k == last - 1) return (values[k + 1] - values[k - 1]) / 2;
    return (8 * (values[k + 1] - values[k - 1]) - (values[k + 2] - values[k - 2])) / 12;
  };
  Spline spline{.spacing = spacing};
  for (std::size_t k = 0; k < last; ++k) {
    const double rise = values[k + 1] - values[k];
    spline.pieces.push_back({values[k], slope(k), 3 * rise - 2 * slope(k) - slope(k + 1),
                             slope(k) + slope(k + 1) - 2 * rise});
  }
  return spline;
}

EamTable read_eam_table(const std::filesystem::path& path) {
  const std::string text = read_small_file(path);
  return TableParser(path.string(), text).parse();
}

}  // namespace mdperf::md
