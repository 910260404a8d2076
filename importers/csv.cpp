#include "importers/csv.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.hpp"

namespace mdperf::importers {
namespace {

/// Splits a row that arrives a line at a time.
class RowSplitter {
 public:
  explicit RowSplitter(char separator) : separator_(separator) {}

  void add(std::string_view line) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const char c = line[i];
      if (quoted_ && c == '"') {
        quoted_ = line.substr(i + 1).starts_with('"');
        if (quoted_) cell_ += line[++i];
      } else if (!quoted_ && c == separator_) {
        end_cell();
      } else if (!quoted_ && c == '"' && trim(cell_).empty()) {
        quoted_ = true;
      } else {
        cell_ += c;
      }
    }
    if (quoted_) cell_ += ' ';
  }

  [[nodiscard]] bool is_inside_quotes() const { return quoted_; }

  Cells finish() {
    end_cell();
    return std::move(cells_);
  }

 private:
  void end_cell() {
    cells_.emplace_back(trim(cell_));
    cell_.clear();
  }

  char separator_;
  bool quoted_ = false;
  std::string cell_;
  Cells cells_;
};

}  // namespace

char separator_of(std::string_view header) {
  return std::ranges::max(std::array{',', ';', '\t'}, {},
                          [&](char separator) { return split_cells(header, separator).size(); });
}

Cells split_cells(std::string_view line, char separator) {
  RowSplitter row(separator);
  row.add(line);
  return row.finish();
}

CsvReader::CsvReader(LineReader& lines) : lines_(lines), separator_(separator_of(lines.line())) {
  read_row();
  header_ = std::exchange(cells_, {});
}

std::optional<std::size_t> CsvReader::column(std::string_view heading) const {
  const auto found = std::ranges::find(header_, lower_case(heading), lower_case);
  if (found == header_.end()) return std::nullopt;
  return found - header_.begin();
}

void CsvReader::read_row() {
  constexpr int most_lines = 32;
  line_number_ = lines_.number();
  RowSplitter row(separator_);
  row.add(lines_.untrimmed());
  for (int count = 1; row.is_inside_quotes(); ++count) {
    if (count == most_lines) fail_at(line_number_, "a quotation mark is never closed");
    if (!lines_.advance()) break;
    row.add(lines_.untrimmed());
  }
  cells_ = row.finish();
}

bool CsvReader::advance() {
  while (lines_.advance()) {
    read_row();
    if (!std::ranges::all_of(cells_, &std::string::empty)) return true;
  }
  return false;
}

std::string_view CsvReader::cell(std::optional<std::size_t> column) const {
  return column && *column < cells_.size() ? cells_[*column] : std::string_view();
}

}  // namespace mdperf::importers
