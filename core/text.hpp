#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mdperf {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// The finite number that the whole of `text` spells, in any locale.
std::optional<double> parse_number(std::string_view text);

/// `text` with control characters and invalid UTF-8 replaced by '?', so that a name from an input
/// cannot move a terminal's cursor or break an XML document. Newlines and tabs become spaces.
std::string printable(std::string_view text);

/// "a, b or c", with `conjunction` before the last.
std::string listed(std::span<const std::string> items, std::string_view conjunction);

/// `word` between single quotes, as a POSIX shell takes it.
std::string single_quoted(std::string_view word);

/// A command with the quotes that a shell would need.
std::string as_typed(const std::vector<std::string>& words);

/// The candidate that `word` most likely misspells, if any is close.
std::optional<std::string> closest(std::string_view word, std::span<const std::string> candidates);

}  // namespace mdperf
