#include "core/kernel_name.hpp"

#include <array>

#include "core/text.hpp"

namespace mdperf {

std::string_view kernel_function(std::string_view name) {
  constexpr std::array<std::string_view, 3> anonymous{
      "(anonymous namespace)::", "<unnamed>::", "unnamed>::"};
  std::string_view rest = name;
  for (const std::string_view scope : anonymous) {
    const auto at = rest.find(scope);
    if (at != std::string_view::npos && at <= rest.find_first_of("<(")) {
      rest.remove_prefix(at + scope.size());
    }
  }
  rest = trim(rest.substr(0, rest.find_first_of("<(")));
  rest.remove_prefix(rest.find_last_of(": ") + 1);
  return rest.empty() ? name : rest;
}

}  // namespace mdperf
