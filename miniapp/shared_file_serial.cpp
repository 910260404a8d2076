#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/error.hpp"
#include "miniapp/shared_file.hpp"

namespace mdperf::md {
namespace {

std::int64_t check_io(std::int64_t result, std::string_view verb, const std::string& path) {
  if (result >= 0) return result;
  throw RunError(fmt::format("cannot {} {}: {}", verb, path, std::strerror(errno)));
}

}  // namespace

struct SharedFile::Handle {
  int file = -1;
};

SharedFile::SharedFile(const Communicator& ranks, std::string path, Access access)
    : ranks_(ranks), path_(std::move(path)), handle_(std::make_unique<Handle>()) {
  const int mode = access == Access::read ? O_RDONLY : O_RDWR | O_CREAT;
  handle_->file = ::open(path_.c_str(), mode | O_CLOEXEC, 0666);
  check_io(handle_->file, "open", path_);
}

SharedFile::~SharedFile() { ::close(handle_->file); }

std::int64_t SharedFile::size() const {
  return check_io(::lseek(handle_->file, 0, SEEK_END), "read", path_);
}

void SharedFile::read(std::int64_t offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const std::int64_t count =
        check_io(::pread(handle_->file, bytes.data(), bytes.size(), offset), "read", path_);
    if (count == 0) throw RunError(fmt::format("cannot read {}: it ends early", path_));
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void SharedFile::write(std::int64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const std::int64_t count =
        check_io(::pwrite(handle_->file, bytes.data(), bytes.size(), offset), "write", path_);
    bytes.remove_prefix(count);
    offset += count;
  }
}

void SharedFile::resize(std::int64_t size) const {
  ranks_.together([&] { check_io(::ftruncate(handle_->file, size), "write", path_); });
}

void SharedFile::sync() const {
  ranks_.together([&] { check_io(::fsync(handle_->file), "write", path_); });
}

}  // namespace mdperf::md
