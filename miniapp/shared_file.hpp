/// One file that all ranks of a group read or write, each at offsets of its own: through MPI-IO,
/// or plainly in a build without MPI.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "miniapp/communicator.hpp"

namespace mdperf::md {

/// Failures are RunErrors that name the file. The collective members throw on all ranks; the others
/// belong inside `Communicator::together`.
class SharedFile {
 public:
  /// `update` creates the file if it is missing, and keeps what it holds.
  enum class Access : std::uint8_t { read, update };

  /// Collective, as is the destructor.
  SharedFile(const Communicator& ranks, std::string path, Access access);
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile();

  [[nodiscard]] std::int64_t size() const;
  /// Both move all of the bytes, which are fewer than 2 GiB, or throw.
  void read(std::int64_t offset, std::span<char> bytes) const;
  void write(std::int64_t offset, std::string_view bytes) const;

  /// Collective.
  void resize(std::int64_t size) const;
  /// Collective. Returns once what every rank wrote is on the storage.
  void sync() const;

 private:
  struct Handle;

  const Communicator& ranks_;
  std::string path_;
  std::unique_ptr<Handle> handle_;
};

}  // namespace mdperf::md
