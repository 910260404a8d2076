/// Words and numbers picked out of a log's lines. A number outside its plausible range counts as
/// absent, so that damage cannot reach a profile.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry.hpp"

namespace mdperf::importers {

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts);

/// The trimmed text after the first `marker`; empty if there is none.
std::string_view after(std::string_view text, std::string_view marker);

/// The trimmed text before the first `marker`; all of it if there is none.
std::string_view before(std::string_view text, std::string_view marker);

std::vector<std::string_view> words(std::string_view text);

/// Safe to print; absent if `text` is empty.
std::optional<std::string> label(std::string_view text);

/// The words of a text that are numbers, but for trailing punctuation: "grid 4 x 2 x 1," has three.
class Numbers {
 public:
  explicit Numbers(std::string_view text);

  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] std::optional<double> real(std::size_t index, double least, double most) const;
  [[nodiscard]] std::optional<int> whole(std::size_t index, int least, int most) const;
  /// A count of steps, calls or atoms.
  [[nodiscard]] std::optional<std::int64_t> count(std::size_t index, int least = 0) const;
  /// Three in a row, from `index` on.
  [[nodiscard]] std::optional<Grid> grid(std::size_t index) const;

 private:
  std::vector<double> values_;
};

/// The first of the values that is present.
template <class T, class... Rest>
std::optional<T> first_of(const std::optional<T>& value, const Rest&... rest) {
  if constexpr (sizeof...(rest) > 0) {
    if (!value) return first_of<T>(rest...);
  }
  return value;
}

}  // namespace mdperf::importers
