#include "reports/text/colour.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/phase.hpp"
#include "core/text.hpp"
#include "reports/svg/palette.hpp"

namespace mdperf::text {
namespace {

/// The nearest in a 256-colour terminal's 6 x 6 x 6 cube, whose levels are 0, 95, 135, ... 255.
int terminal_colour(svg::Colour colour) {
  int code = 0;
  for (const std::size_t at : {1, 3, 5}) {
    const int level = std::stoi(std::string(colour.substr(at, 2)), nullptr, 16);
    code = 6 * code + (level < 48 ? 0 : std::max(1, (level - 35) / 40));
  }
  return 16 + code;
}

std::string with_code(std::string_view line, std::size_t from, std::size_t to,
                      std::string_view code) {
  to = std::min(to, line.size());
  return fmt::format("{}\x1b[{}m{}\x1b[0m{}", line.substr(0, from), code,
                     line.substr(from, to - from), line.substr(to));
}

std::string coloured_line(std::string_view line) {
  constexpr std::size_t longest_label = 12;
  if (const std::size_t colon = line.find(": ");
      colon <= longest_label && std::isupper(static_cast<unsigned char>(line[0])) != 0) {
    return with_code(line, 0, colon + 1, "1");
  }
  const std::size_t start = line.find("  #");
  if (start == std::string_view::npos) return std::string(line);
  const std::size_t end = line.find_first_not_of('#', start + 2);
  if (end < line.size() && line[end] != ' ') return std::string(line);
  if (start == 0) return std::string(line);
  const auto phase = from_name<Phase>(split(trim(line), ' ').front());
  const int colour = terminal_colour(phase ? svg::phase_colour(*phase) : svg::predicted);
  return with_code(line, start + 2, end, fmt::format("38;5;{}", colour));
}

}  // namespace

std::string coloured(std::string_view lines) {
  std::string result;
  for (const std::string_view line : split(lines, '\n')) {
    const bool is_title = result.empty() && !line.empty();
    result += (is_title ? with_code(line, 0, line.size(), "1") : coloured_line(line)) + "\n";
  }
  if (!result.empty()) result.pop_back();
  return result;
}

}  // namespace mdperf::text
