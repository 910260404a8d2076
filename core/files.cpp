#include "core/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <random>

#include "core/error.hpp"
#include "core/units.hpp"

namespace mdperf {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& path, int cause) {
  throw RunError(fmt::format("cannot write {}: {}", path.string(), std::strerror(cause)));
}

/// A device or a pipe, such as /dev/stdout, which a rename would replace instead of feeding.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(fs::status(path, ignored));
}

/// A symbolic link is written through, not replaced.
fs::path link_target(const fs::path& path) {
  std::error_code error;
  const fs::path target = fs::canonical(path, error);
  return error ? path : target;
}

/// Returns 0, or the errno of the first failure.
int write_and_close(const fs::path& path, std::string_view contents, bool durable) {
  const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) return errno;
  int cause = 0;
  while (!contents.empty() && cause == 0) {
    const ssize_t written = ::write(file, contents.data(), contents.size());
    if (written >= 0) {
      contents.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      cause = errno;
    }
  }
  if (cause == 0 && durable && ::fsync(file) != 0 && errno != EINVAL) cause = errno;
  if (::close(file) != 0 && cause == 0) cause = errno;
  return cause;
}

/// A process's number alone would not do: threads have the same, and so may other nodes and
/// containers that write to the folder.
fs::path temporary_beside(const fs::path& path) {
  return path.parent_path() /
         fmt::format(".mdperf-{}-{:08x}.tmp", ::getpid(), std::random_device()());
}

}  // namespace

std::ifstream open_input(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    throw InputError(fmt::format("{}: is a folder; name the files in it", path.string()));
  }
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw InputError(fmt::format("{}: {}", path.string(), std::strerror(errno)));
  return stream;
}

std::string read_small_file(const fs::path& path) {
  constexpr std::size_t limit = std::size_t{64} << 20U;
  std::ifstream stream = open_input(path);
  std::string contents;
  std::array<char, 65536> block{};
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0) {
    contents.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    if (contents.size() > limit) {
      throw InputError(fmt::format("{}: is over {}, too large for a profile or a machine file",
                                   path.string(), format_quantity(limit, Dimension::size)));
    }
  }
  if (stream.bad()) throw InputError(fmt::format("{}: {}", path.string(), std::strerror(errno)));
  return contents;
}

void write_file(const fs::path& path, std::string_view contents) {
  if (is_stream(path)) {
    if (const int cause = write_and_close(path, contents, false)) fail_to_write(path, cause);
    return;
  }
  const fs::path target = link_target(path);
  const fs::path temporary = temporary_beside(target);
  int cause = write_and_close(temporary, contents, true);
  if (cause == 0 && std::rename(temporary.c_str(), target.c_str()) != 0) cause = errno;
  if (cause != 0) {
    ::unlink(temporary.c_str());
    fail_to_write(path, cause);
  }
}

void require_writable(const fs::path& path) {
  if (is_stream(path)) return;
  std::error_code ignored;
  if (fs::is_directory(path, ignored) || !path.has_filename()) fail_to_write(path, EISDIR);
  const fs::path temporary = temporary_beside(link_target(path));
  const int cause = write_and_close(temporary, "", false);
  ::unlink(temporary.c_str());
  if (cause != 0) fail_to_write(path, cause);
}

}  // namespace mdperf
