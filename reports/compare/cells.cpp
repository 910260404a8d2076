#include "reports/compare/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "core/units.hpp"

namespace mdperf::text {

std::string elided(const std::string& text, std::size_t width) {
  std::string clean = printable(text);
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < clean.size(); ++i) {
    if ((clean[i] & 0xc0) != 0x80) starts.push_back(i);
  }
  if (starts.size() <= width) return clean;
  const std::size_t head = (width - 2) / 2;
  return clean.substr(0, starts[head]) + ".." +
         clean.substr(starts[starts.size() - (width - 2 - head)]);
}

std::string figure(double value) {
  if (value >= 1e7) return fmt::format("{:.2e}", value);
  const int decimals = value > 0 ? 2 - static_cast<int>(std::floor(std::log10(value * 1.0005))) : 0;
  return fmt::format("{:.{}f}", value, std::clamp(decimals, 0, 4));
}

std::string signed_cost(const Cost& cost) {
  return fmt::format("{} {}{}", cost.name, cost.seconds < 0 ? "-" : "+",
                     format_quantity(std::abs(cost.seconds), Dimension::time));
}

}  // namespace mdperf::text
