// Unlike MPI's other calls, those on files return their failures.
#include <fmt/format.h>
#include <mpi.h>

#include <array>
#include <exception>

#include "core/error.hpp"
#include "miniapp/shared_file.hpp"

namespace mdperf::md {
namespace {

void check_io(int status, std::string_view verb, const std::string& path) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> cause{};
  int length = 0;
  MPI_Error_string(status, cause.data(), &length);
  throw RunError(fmt::format("cannot {} {}: {}", verb, path, cause.data()));
}

bool has_moved(const MPI_Status& status, int bytes) {
  int moved = 0;
  MPI_Get_count(&status, MPI_BYTE, &moved);
  return moved == bytes;
}

}  // namespace

struct SharedFile::Handle {
  MPI_File file = MPI_FILE_NULL;
};

SharedFile::SharedFile(const Communicator& ranks, std::string path, Access access)
    : ranks_(ranks), path_(std::move(path)), handle_(std::make_unique<Handle>()) {
  const int mode = access == Access::read ? MPI_MODE_RDONLY : MPI_MODE_RDWR | MPI_MODE_CREATE;
  // Open MPI 4.1 cannot open a file whose whole path is one letter.
  const std::string name = path_.size() == 1 ? "./" + path_ : path_;
  ranks_.together([&] {
    check_io(MPI_File_open(MPI_Comm_f2c(ranks.mpi_handle()), name.c_str(), mode, MPI_INFO_NULL,
                           &handle_->file),
             "open", path_);
  });
}

SharedFile::~SharedFile() {
  // Closing waits for the other ranks, which may not share the failure. A writer has synced by now,
  // so no error is left to report.
  if (ranks_.size() == 1 || std::uncaught_exceptions() == 0) MPI_File_close(&handle_->file);
}

std::int64_t SharedFile::size() const {
  MPI_Offset size = 0;
  check_io(MPI_File_get_size(handle_->file, &size), "read", path_);
  return size;
}

void SharedFile::read(std::int64_t offset, std::span<char> bytes) const {
  const auto count = static_cast<int>(bytes.size());
  MPI_Status status{};
  check_io(MPI_File_read_at(handle_->file, offset, bytes.data(), count, MPI_BYTE, &status), "read",
           path_);
  if (!has_moved(status, count)) {
    throw RunError(fmt::format("cannot read {}: it ends early, or the storage failed", path_));
  }
}

void SharedFile::write(std::int64_t offset, std::string_view bytes) const {
  const auto count = static_cast<int>(bytes.size());
  MPI_Status status{};
  check_io(MPI_File_write_at(handle_->file, offset, bytes.data(), count, MPI_BYTE, &status),
           "write", path_);
  // Open MPI reports a short or failed write as a success, and keeps the cause to itself.
  if (!has_moved(status, count)) {
    throw RunError(fmt::format(
        "cannot write all of {}; is the disk full, or a quota or size limit reached?", path_));
  }
}

void SharedFile::resize(std::int64_t size) const {
  ranks_.together([&] { check_io(MPI_File_set_size(handle_->file, size), "write", path_); });
}

void SharedFile::sync() const {
  ranks_.together([&] { check_io(MPI_File_sync(handle_->file), "write", path_); });
}

}  // namespace mdperf::md
