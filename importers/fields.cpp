#include "importers/fields.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace mdperf::importers {

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

std::string_view after(std::string_view text, std::string_view marker) {
  const auto at = text.find(marker);
  return at == std::string_view::npos ? std::string_view{} : trim(text.substr(at + marker.size()));
}

std::string_view before(std::string_view text, std::string_view marker) {
  return trim(text.substr(0, text.find(marker)));
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> found;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    const std::size_t length = std::min(text.find_first_of(" \t"), text.size());
    found.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return found;
}

std::optional<std::string> label(std::string_view text) {
  if (text.empty()) return std::nullopt;
  return printable(text);
}

Numbers::Numbers(std::string_view text) {
  for (const std::string_view word : words(text)) {
    const auto number = parse_number(word.substr(0, word.find_last_not_of(",.:%") + 1));
    if (number) values_.push_back(*number);
  }
}

std::optional<double> Numbers::real(std::size_t index, double least, double most) const {
  if (index >= size() || values_[index] < least || values_[index] > most) return std::nullopt;
  return values_[index];
}

std::optional<int> Numbers::whole(std::size_t index, int least, int most) const {
  const auto value = count(index, least);
  if (!value || *value > most) return std::nullopt;
  return static_cast<int>(*value);
}

std::optional<std::int64_t> Numbers::count(std::size_t index, int least) const {
  const auto value = real(index, least, 1e14);
  if (!value || *value != std::floor(*value)) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

std::optional<Grid> Numbers::grid(std::size_t index) const {
  Grid cells{};
  for (int& side : cells) {
    const auto value = whole(index++, 1, 100'000);
    if (!value) return std::nullopt;
    side = *value;
  }
  return cells;
}

}  // namespace mdperf::importers
