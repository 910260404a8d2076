// glibc's stdio reaches the kernel without going through the public read and write, so both layers
// are wrapped and nothing is counted twice. The wrappers take no lock and allocate nothing.
#include "instrumentation/preload/file_io.hpp"

#include <dlfcn.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "core/recording/merge.hpp"
#include "instrumentation/inside_call.hpp"
#include "instrumentation/preload/ranges.hpp"

namespace mdperf::preload {
namespace {

using Counter = std::atomic<std::int64_t>;
struct Flow {
  Counter calls;
  Counter bytes;
};

std::atomic<bool> is_recording;
Flow reads;
Flow writes;
Flow flushes;
Counter total_ns;
Counter ns_outside_ranges;

enum class Kind : char { unknown, regular, other };
std::array<std::atomic<Kind>, 4096> descriptors;

Kind look_at(int descriptor) {
  const int kept_errno = errno;
  struct stat file{};
  struct statfs system{};
  Kind kind = Kind::unknown;
  if (::fstat(descriptor, &file) == 0) {
    const bool is_stored = S_ISREG(file.st_mode) && ::fstatfs(descriptor, &system) == 0 &&
                           system.f_type != PROC_SUPER_MAGIC && system.f_type != SYSFS_MAGIC;
    kind = is_stored ? Kind::regular : Kind::other;
  }
  errno = kept_errno;
  return kind;
}

int descriptor_of(int descriptor) { return descriptor; }
int descriptor_of(FILE* stream) { return stream != nullptr ? stream->_fileno : -1; }

bool is_regular(int descriptor) {
  if (descriptor < 0) return false;
  if (descriptor >= std::ssize(descriptors)) return look_at(descriptor) == Kind::regular;
  if (descriptors[descriptor] == Kind::unknown) descriptors[descriptor] = look_at(descriptor);
  return descriptors[descriptor] == Kind::regular;
}

/// A small transfer that stays in the stream's buffer takes less time than reading the clock.
bool is_buffered(const FILE* stream, const Flow& flow, std::size_t bytes) {
  const auto room = &flow == &reads ? stream->_IO_read_end - stream->_IO_read_ptr
                                    : stream->_IO_write_end - stream->_IO_write_ptr;
  return bytes > 0 && bytes <= 256 && room > static_cast<std::ptrdiff_t>(bytes);
}
bool is_buffered(int /*descriptor*/, const Flow& /*flow*/, std::size_t /*bytes*/) { return false; }

/// `size` is how much is asked for, or 0 if that is not known before the call.
auto measure(Flow& flow, auto file, std::size_t size, auto call, auto bytes_of) {
  if (!is_recording || detail::InsideCall::now() || !is_regular(descriptor_of(file))) return call();
  const detail::InsideCall inside;
  const std::int64_t start = is_buffered(file, flow, size) ? 0 : detail::now_ns();
  const auto result = call();
  if (start != 0) {
    const std::int64_t duration = detail::now_ns() - start;
    total_ns += duration;
    if (!is_in_range) ns_outside_ranges += duration;
  }
  ++flow.calls;
  flow.bytes += std::max<std::int64_t>(0, bytes_of(result));
  return result;
}

/// For a call after which the number of `file` may stand for another.
auto replace(auto file, auto call) {
  const int descriptor = descriptor_of(file);
  const auto result = call();
  if (descriptor >= 0 && descriptor < std::ssize(descriptors)) {
    descriptors[descriptor] = Kind::unknown;
  }
  return result;
}

void* next_definition(std::atomic<void*>& known, const char* name) {
  if (known == nullptr) known = ::dlsym(RTLD_NEXT, name);
  return known;
}

}  // namespace

// The wrappers get their symbols by label, clear of the C library's inline and renamed
// declarations.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define MDPERF_LIBC(Result, name, parameters, arguments, body)                         \
  static std::atomic<void*> next_##name;                                               \
  extern "C" Result wrap_##name parameters __asm__(#name);                             \
  Result wrap_##name parameters {                                                      \
    using Pointer = Result(*) parameters;                                              \
    const auto call = [&] {                                                            \
      return reinterpret_cast<Pointer>(next_definition(next_##name, #name)) arguments; \
    };                                                                                 \
    return body;                                                                       \
  }
#define MDPERF_IO(Result, name, parameters, arguments, flow, file, size, bytes) \
  MDPERF_LIBC(Result, name, parameters, arguments,                              \
              measure(flow, file, size, call, [&]([[maybe_unused]] Result got) { return bytes; }))
#define MDPERF_POSIX(name, flow, parameters, arguments) \
  MDPERF_IO(ssize_t, name, parameters, arguments, flow, fd, 0, got)
#define MDPERF_PRINTF(name, parameters, forwarded)      \
  extern "C" int wrap_##name parameters __asm__(#name); \
  int wrap_##name parameters {                          \
    va_list rest;                                       \
    va_start(rest, format);                             \
    const int length = forwarded;                       \
    va_end(rest);                                       \
    return length;                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)

using std::size_t;
using Text = const char*;

// clang-format off
MDPERF_POSIX(read, reads, (int fd, void* p, size_t n), (fd, p, n))
MDPERF_POSIX(readv, reads, (int fd, void* p, int n), (fd, p, n))
MDPERF_POSIX(pread, reads, (int fd, void* p, size_t n, off_t at), (fd, p, n, at))
MDPERF_POSIX(pread64, reads, (int fd, void* p, size_t n, off_t at), (fd, p, n, at))
MDPERF_POSIX(preadv, reads, (int fd, void* p, int n, off_t at), (fd, p, n, at))
MDPERF_POSIX(preadv64, reads, (int fd, void* p, int n, off_t at), (fd, p, n, at))
MDPERF_POSIX(__read_chk, reads, (int fd, void* p, size_t n, size_t room), (fd, p, n, room))
MDPERF_POSIX(__pread_chk, reads, (int fd, void* p, size_t n, off_t at, size_t room), (fd, p, n, at, room))
MDPERF_POSIX(__pread64_chk, reads, (int fd, void* p, size_t n, off_t at, size_t room), (fd, p, n, at, room))
MDPERF_POSIX(write, writes, (int fd, void* p, size_t n), (fd, p, n))
MDPERF_POSIX(writev, writes, (int fd, void* p, int n), (fd, p, n))
MDPERF_POSIX(pwrite, writes, (int fd, void* p, size_t n, off_t at), (fd, p, n, at))
MDPERF_POSIX(pwrite64, writes, (int fd, void* p, size_t n, off_t at), (fd, p, n, at))
MDPERF_POSIX(pwritev, writes, (int fd, void* p, int n, off_t at), (fd, p, n, at))
MDPERF_POSIX(pwritev64, writes, (int fd, void* p, int n, off_t at), (fd, p, n, at))
MDPERF_IO(int, fsync, (int fd), (fd), flushes, fd, 0, 0)
MDPERF_IO(int, fdatasync, (int fd), (fd), flushes, fd, 0, 0)

MDPERF_IO(size_t, fread, (void* p, size_t size, size_t n, FILE* f), (p, size, n, f), reads, f, size * n, size * got)
MDPERF_IO(size_t, fread_unlocked, (void* p, size_t size, size_t n, FILE* f), (p, size, n, f), reads, f, size * n, size * got)
MDPERF_IO(size_t, __fread_chk, (void* p, size_t room, size_t size, size_t n, FILE* f), (p, room, size, n, f), reads, f, size * n, size * got)
MDPERF_IO(char*, fgets, (char* p, int n, FILE* f), (p, n, f), reads, f, 0, got != nullptr ? std::strlen(got) : 0)
MDPERF_IO(char*, __fgets_chk, (char* p, size_t room, int n, FILE* f), (p, room, n, f), reads, f, 0, got != nullptr ? std::strlen(got) : 0)
MDPERF_IO(int, fgetc, (FILE* f), (f), reads, f, 1, got != EOF)
MDPERF_IO(int, getc, (FILE* f), (f), reads, f, 1, got != EOF)
MDPERF_IO(ssize_t, getline, (char** p, size_t* n, FILE* f), (p, n, f), reads, f, 0, got)
MDPERF_IO(ssize_t, getdelim, (char** p, size_t* n, int end, FILE* f), (p, n, end, f), reads, f, 0, got)
MDPERF_IO(ssize_t, __getdelim, (char** p, size_t* n, int end, FILE* f), (p, n, end, f), reads, f, 0, got)
MDPERF_IO(size_t, fwrite, (void* p, size_t size, size_t n, FILE* f), (p, size, n, f), writes, f, size * n, size * got)
MDPERF_IO(size_t, fwrite_unlocked, (void* p, size_t size, size_t n, FILE* f), (p, size, n, f), writes, f, size * n, size * got)
MDPERF_IO(int, fputs, (Text text, FILE* f), (text, f), writes, f, 0, got != EOF ? std::strlen(text) : 0)
MDPERF_IO(int, fputs_unlocked, (Text text, FILE* f), (text, f), writes, f, 0, got != EOF ? std::strlen(text) : 0)
MDPERF_IO(int, puts, (Text text), (text), writes, stdout, 0, got != EOF ? std::strlen(text) + 1 : 0)
MDPERF_IO(int, fputc, (int c, FILE* f), (c, f), writes, f, 1, got != EOF)
MDPERF_IO(int, putc, (int c, FILE* f), (c, f), writes, f, 1, got != EOF)
MDPERF_IO(int, putchar, (int c), (c), writes, stdout, 1, got != EOF)
MDPERF_IO(int, vfprintf, (FILE* f, Text format, va_list rest), (f, format, rest), writes, f, 0, got)
MDPERF_IO(int, __vfprintf_chk, (FILE* f, int flag, Text format, va_list rest), (f, flag, format, rest), writes, f, 0, got)
MDPERF_IO(int, fflush, (FILE* f), (f), flushes, f, 0, 0)
MDPERF_PRINTF(printf, (Text format, ...), wrap_vfprintf(stdout, format, rest))
MDPERF_PRINTF(fprintf, (FILE* f, Text format, ...), wrap_vfprintf(f, format, rest))
MDPERF_PRINTF(__printf_chk, (int flag, Text format, ...), wrap___vfprintf_chk(stdout, flag, format, rest))
MDPERF_PRINTF(__fprintf_chk, (FILE* f, int flag, Text format, ...), wrap___vfprintf_chk(f, flag, format, rest))

MDPERF_LIBC(int, close, (int fd), (fd), replace(fd, call))
MDPERF_LIBC(int, dup2, (int from, int fd), (from, fd), replace(fd, call))
MDPERF_LIBC(int, dup3, (int from, int fd, int flags), (from, fd, flags), replace(fd, call))
MDPERF_LIBC(int, pclose, (FILE* f), (f), replace(f, call))
MDPERF_LIBC(FILE*, freopen, (Text path, Text mode, FILE* f), (path, mode, f), replace(f, call))
MDPERF_LIBC(FILE*, freopen64, (Text path, Text mode, FILE* f), (path, mode, f), replace(f, call))
MDPERF_LIBC(int, fclose, (FILE* f), (f), replace(f, [&] { return measure(flushes, f, 0, call, [](int) { return 0; }); }))
// clang-format on

void resolve_file_functions() {
  next_definition(next_read, "read");
  next_definition(next_write, "write");
  next_definition(next_close, "close");
  next_definition(next_dup2, "dup2");
  next_definition(next_fsync, "fsync");
}

void start_file_io() {
  reads.calls = reads.bytes = writes.calls = writes.bytes = total_ns = ns_outside_ranges = 0;
  is_recording = true;
}

void stop_file_io(RankRecord& record) {
  is_recording = false;
  record.files = {reads.calls, writes.calls, reads.bytes, writes.bytes,
                  of_one_rank(to_seconds(total_ns))};
  record.io_outside_regions = to_seconds(ns_outside_ranges);
}

}  // namespace mdperf::preload
