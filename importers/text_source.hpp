#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

namespace mdperf::importers {

/// A file's or a pipe's bytes, in blocks: unpacked if they are gzip, and as UTF-8 if they are
/// UTF-16 with a byte-order mark. Throws InputError, without the file's name.
class TextSource {
 public:
  explicit TextSource(const std::filesystem::path& path);
  TextSource(const TextSource&) = delete;
  TextSource& operator=(const TextSource&) = delete;
  ~TextSource();

  /// Replaces `block` with the next one; it is empty at the end.
  void read(std::string& block);

  [[nodiscard]] bool is_compressed() const;
  /// Whether a gzip stream has turned out to stop in the middle.
  [[nodiscard]] bool is_cut_short() const;

  /// A file that is known to be larger is refused before it is read.
  static constexpr std::size_t most_bytes = std::size_t{64} << 30U;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mdperf::importers
