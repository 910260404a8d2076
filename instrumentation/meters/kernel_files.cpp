#include "instrumentation/meters/kernel_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace mdperf::meters {

std::optional<std::string> first_line(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  std::array<char, 256> start{};
  const ssize_t length = read(descriptor, start.data(), start.size());
  close(descriptor);
  if (length < 0) return std::nullopt;
  return std::string(start.data(), std::find(start.data(), start.data() + length, '\n'));
}

std::optional<double> number_in(const std::filesystem::path& file) {
  return parse_number(first_line(file).value_or(""));
}

std::vector<std::string> names_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace mdperf::meters
