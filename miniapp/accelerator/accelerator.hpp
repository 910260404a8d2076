/// The little that the host pipeline asks of CUDA, HIP, SYCL or OpenCL. Each is a module that is
/// loaded at run time, so one build serves hosts with and without them.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/geometry.hpp"
#include "instrumentation/device/activity.hpp"

namespace mdperf::md {

/// A call to the device failed, perhaps on this rank alone. The message names the call and status.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The host has no such device or no driver for one, or the build has no module for it.
struct NoDevice : InputError {
  using InputError::InputError;
};

/// Work in one stream runs in order. `halo` and `mesh` go before `local` when both are ready.
enum class Stream { local, halo, mesh };
inline constexpr int stream_count = 3;

struct DeviceInfo {
  std::string api;  ///< The back end's name.
  std::string name;
  int index = 0;
  std::optional<std::string> pci_bus_id;  ///< As in 0000:3b:00.0.
  bool is_cpu = false;                    ///< The host's own cores.
  int units = 0;
  double clock = 0;
  double memory = 0;
  std::optional<double> l2;
  std::optional<GpuVendor> vendor;
  bool has_doubles = true;
  /// The threads that the kernels take to work in step: 32 or 64.
  int warp_width = 32;
  /// Whether the kernels can be built for the other width too.
  bool takes_either_width = false;
};

/// Device memory, or pinned host memory. It must not outlive its accelerator. Its destructor waits
/// for work that may still use it.
class Memory {
 public:
  virtual ~Memory() = default;
  /// Of pinned memory, for the host. Of device memory, for an MPI that can reach it;
  /// OpenCL's has none.
  [[nodiscard]] virtual std::byte* address() const = 0;
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

/// A kernel's argument: device memory, or else `bytes` of plain data. With neither, it is a null
/// pointer.
struct Argument {
  const Memory* memory = nullptr;
  const void* value = nullptr;
  std::size_t bytes = 0;
};

class Kernel {
 public:
  virtual ~Kernel() = default;
  /// No groups is no error.
  virtual void launch(Stream stream, int groups, int group_size,
                      std::span<const Argument> arguments) = 0;
};

/// What an FFT transforms: x * y * z values, with z running fastest.
struct FftShape {
  /// Each has the number of axes that it transforms, which are the last ones.
  enum class Kind {
    lines = 1,   ///< Each of the x * y lines of z complex numbers, in place.
    planes = 2,  ///< Each of the x planes of reals, to y * (z / 2 + 1) complex numbers.
    volume = 3   ///< All the reals, to x * y * (z / 2 + 1) complex numbers.
  };

  Grid grid;
  Kind kind = Kind::volume;

  [[nodiscard]] int axes() const { return static_cast<int>(kind); }
  [[nodiscard]] bool is_real() const { return kind != Kind::lines; }
  /// How many lines, planes or volumes there are.
  [[nodiscard]] int batch() const {
    return kind == Kind::volume ? 1 : grid[0] * (kind == Kind::lines ? grid[1] : 1);
  }
  [[nodiscard]] Grid spectrum() const {
    return {grid[0], grid[1], is_real() ? grid[2] / 2 + 1 : grid[2]};
  }
};

/// Unscaled, in single precision. The forward exponent is negative. Either way may destroy its
/// input.
class Fft {
 public:
  virtual ~Fft() = default;
  virtual void forward() = 0;
  virtual void backward() = 0;
};

/// Launches that were captured once and are replayed as one.
class Graph {
 public:
  virtual ~Graph() = default;
  virtual void launch() = 0;
};

/// Only `wait` and the calls that make something block the host. All throw DeviceError.
class Accelerator {
 public:
  virtual ~Accelerator() = default;

  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  /// Empty if the API cannot tell.
  [[nodiscard]] virtual std::optional<double> free_memory() const = 0;

  virtual std::unique_ptr<Memory> allocate(std::size_t bytes) = 0;
  virtual std::unique_ptr<Memory> allocate_pinned(std::size_t bytes) = 0;
  /// The host's side must stay as it is until the stream has been waited for. It need not be
  /// pinned, but only then does the copy overlap. No bytes is no error.
  virtual void upload(Stream stream, std::span<const std::byte> from, Memory& to,
                      std::size_t offset) = 0;
  virtual void download(Stream stream, const Memory& from, std::size_t offset,
                        std::span<std::byte> to) = 0;
  /// Sets the first `bytes` to `value`.
  virtual void fill(Stream stream, Memory& memory, std::size_t bytes, unsigned char value) = 0;
  /// Between memories of this device, or of one that `reach` has agreed to. The two ranges must
  /// not overlap.
  virtual void copy(Stream stream, const Memory& from, std::size_t from_offset, Memory& to,
                    std::size_t to_offset, std::size_t bytes) = 0;
  /// Opens the direct path to another device of the same API. False if there is none.
  virtual bool reach(const Accelerator& peer) = 0;

  /// `program` is one that CMake's mdperf_kernel_program made; it is loaded on first use. The
  /// kernel lives as long as the accelerator.
  virtual Kernel& kernel(std::string_view program, std::string_view name) = 0;
  /// The memory must outlive the plan. For lines, `values` and `spectrum` are the same memory.
  virtual std::unique_ptr<Fft> plan_fft(Stream stream, const FftShape& shape, Memory& values,
                                        Memory& spectrum) = 0;

  /// What `later` gets from now on starts after what `earlier` has got so far.
  virtual void order(Stream later, Stream earlier) = 0;
  virtual void wait(Stream stream) = 0;

  /// Records what `launches` puts into the local stream, and into others that it orders after that
  /// one and back. Null, with `launches` not called, if the API has no graphs or events are timing.
  virtual std::unique_ptr<Graph> capture(const std::function<void()>& launches) = 0;

  /// Times every kernel, FFT, fill and copy with events from now on, and charges each to the device
  /// region that is open when it is launched. The memory that this takes does not grow with the
  /// run.
  virtual void time_with_events(ActivitySink& sink) = 0;
  /// Waits for all streams, hands the sink the rest, and stops timing.
  virtual void stop_timing() = 0;
  /// Marks what `nsys --capture-range=cudaProfilerApi` and `ncu --profile-from-start off` see.
  virtual void set_capture_range(bool open) = 0;
};

/// `api` names a GPU back end. Never empty: throws InputError that says whether the build lacks the
/// module, the host lacks its libraries or driver, or there is no device. GPUs come first.
std::vector<DeviceInfo> list_devices(std::string_view api);

/// Throws InputError likewise, or if there is no such device, or it cannot take that `warp_width`.
std::unique_ptr<Accelerator> open_accelerator(std::string_view api, int index,
                                              std::optional<int> warp_width = {});

}  // namespace mdperf::md
