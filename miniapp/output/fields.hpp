/// Named values as lines of text, "name value", in which every number keeps all of its bits.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace mdperf::md {

using Fields = std::map<std::string, std::string>;

/// This and `TakeField` are passed to a function that lists a struct's members with their names,
/// so that one list serves for writing and reading.
struct PutField {
  Fields& fields;

  template <class Value>
  void operator()(const std::string& name, const Value& value) const {
    if constexpr (std::is_arithmetic_v<Value>) {
      fields[name] = fmt::to_string(value);
    } else if constexpr (std::is_same_v<Value, std::string>) {
      fields[name] = printable(value);
    } else {
      fields[name] = fmt::to_string(fmt::join(value, " "));
    }
  }

  template <class Value>
  void operator()(const std::string& name, const std::optional<Value>& value) const {
    if (value) (*this)(name, *value);
  }
};

/// Removes each field that it reads, so that the unknown ones remain. Only an optional may be
/// missing. Throws InputError.
struct TakeField {
  Fields& fields;

  template <class Value>
  void operator()(const std::string& name, Value& value) const {
    const auto field = fields.extract(name);
    if (!field || !parse(field.mapped(), value)) {
      throw InputError(fmt::format("is damaged: its header has no valid {}", name));
    }
  }

  template <class Value>
  void operator()(const std::string& name, std::optional<Value>& value) const {
    value.reset();
    if (fields.contains(name)) (*this)(name, value.emplace());
  }

 private:
  template <class Value>
  static bool parse(std::string_view text, Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
      value = text == "true";
      return value || text == "false";
    } else if constexpr (std::is_arithmetic_v<Value>) {
      const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
      return error == std::errc() && end == text.end() && std::isfinite(value);
    } else if constexpr (std::is_same_v<Value, std::string>) {
      value = text;
      return true;
    } else {
      const std::vector<std::string_view> words =
          text.empty() ? std::vector<std::string_view>() : split(text, ' ');
      if constexpr (requires { value.resize(0); }) value.resize(words.size());
      bool is_valid = words.size() == value.size();
      for (std::size_t i = 0; is_valid && i < words.size(); ++i) {
        is_valid = parse(words[i], value[i]);
      }
      return is_valid;
    }
  }
};

}  // namespace mdperf::md
