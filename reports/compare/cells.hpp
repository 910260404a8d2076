/// What the tables of a comparison share.
#pragma once

#include <string>
#include <vector>

namespace mdperf::text {

using Row = std::vector<std::string>;

/// At most `width` characters, with the middle left out.
std::string elided(const std::string& text, std::size_t width);

/// Three significant digits, or whole units above 100, with trailing zeros.
std::string figure(double value);

}  // namespace mdperf::text
