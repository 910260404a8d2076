#include <dlfcn.h>

#include <map>

#include "miniapp/accelerator/accelerator_on.hpp"
#include "miniapp/accelerator/sycl/context.hpp"
#include "miniapp/accelerator/sycl/program.hpp"

namespace mdperf::md::oneapi {
namespace {

std::byte* address_in(const Memory& memory, std::size_t offset, std::size_t bytes) {
  require_within(memory, offset, bytes);
  return on_device<DeviceMemory>(memory).address() + offset;
}

/// The library stays loaded, since the SYCL runtime keeps what it has compiled from it.
const KernelEntry& find_kernel(const std::string& path, std::string_view name, int warp_width) {
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const table = library != nullptr ? dlsym(library, "mdperf_sycl_kernels") : nullptr;
  if (table == nullptr)
    throw DeviceError(fmt::format("the kernels cannot be loaded: {}", dlerror()));
  for (const KernelEntry& entry : *reinterpret_cast<decltype(&mdperf_sycl_kernels)>(table)()) {
    if (entry.name == name && entry.warp_width == warp_width) return entry;
  }
  throw DeviceError(fmt::format("{} has no kernel {}", path, name));
}

class SyclKernel final : public Kernel {
 public:
  SyclKernel(Context& context, const KernelEntry& entry)
      : context_(context),
        entry_(entry),
        call_(fmt::format("launching {}", entry.name)),
        pointers_(entry.parameter_bytes.size()),
        values_(entry.parameter_bytes.size()) {
    // Otherwise the driver would compile at the first launch, which may be in a timed step.
    checked(fmt::format("compiling {}", entry.name), [&] {
      const sycl::queue& queue = context.queue(Stream::local);
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(),
                                                              {queue.get_device()}, {entry.id()});
    });
  }

  void launch(Stream stream, int groups, int group_size,
              std::span<const Argument> arguments) override {
    if (arguments.size() != values_.size()) {
      throw DeviceError(fmt::format("{} takes {}, not {}", entry_.name,
                                    format_count(std::ssize(values_), "argument"),
                                    arguments.size()));
    }
    if (groups == 0) return;
    for (std::size_t i = 0; i < arguments.size(); ++i) set(i, arguments[i]);
    const std::size_t local = group_size;
    context_.submit(stream, {.kernel = entry_.name}, call_, [&](sycl::queue& queue) {
      return entry_.launch(queue, {local * groups, local}, values_.data());
    });
  }

 private:
  void set(std::size_t index, const Argument& argument) {
    const bool is_pointer = argument.memory != nullptr || argument.value == nullptr;
    const std::size_t bytes = is_pointer ? sizeof(void*) : argument.bytes;
    if (bytes != entry_.parameter_bytes[index]) {
      throw DeviceError(fmt::format("argument {} of {} has {} bytes, not {}", index, entry_.name,
                                    entry_.parameter_bytes[index], bytes));
    }
    pointers_[index] = argument.memory != nullptr ? address_in(*argument.memory, 0, 0) : nullptr;
    values_[index] = is_pointer ? static_cast<const void*>(&pointers_[index]) : argument.value;
  }

  Context& context_;
  const KernelEntry& entry_;
  std::string call_;
  std::vector<std::byte*> pointers_;
  std::vector<const void*> values_;
};

class SyclAccelerator final : public AcceleratorOn<Context, DeviceMemory, PinnedMemory> {
 public:
  SyclAccelerator(const DeviceInfo& info, const sycl::device& device, std::string folder)
      : AcceleratorOn(info, device), folder_(std::move(folder)) {}
  ~SyclAccelerator() override { context_.settle(); }

  [[nodiscard]] std::optional<double> free_memory() const override { return context_.free_bytes(); }

  void upload(Stream stream, std::span<const std::byte> from, Memory& to,
              std::size_t offset) override {
    transfer(stream, Direction::host_to_device, from.size(), [&](sycl::queue& queue) {
      return queue.memcpy(address_in(to, offset, from.size()), from.data(), from.size());
    });
  }
  void download(Stream stream, const Memory& from, std::size_t offset,
                std::span<std::byte> to) override {
    transfer(stream, Direction::device_to_host, to.size(), [&](sycl::queue& queue) {
      return queue.memcpy(to.data(), address_in(from, offset, to.size()), to.size());
    });
  }
  void fill(Stream stream, Memory& memory, std::size_t bytes, unsigned char value) override {
    transfer(stream, Direction::fill, bytes, [&](sycl::queue& queue) {
      return queue.memset(address_in(memory, 0, bytes), value, bytes);
    });
  }
  void copy(Stream stream, const Memory& from, std::size_t from_offset, Memory& to,
            std::size_t to_offset, std::size_t bytes) override {
    transfer(stream, Direction::device_to_device, bytes, [&](sycl::queue& queue) {
      return queue.memcpy(address_in(to, to_offset, bytes), address_in(from, from_offset, bytes),
                          bytes);
    });
  }
  /// Each accelerator has a SYCL context of its own, and memory is valid in only one.
  bool reach(const Accelerator& /*peer*/) override { return false; }

  Kernel& kernel(std::string_view program, std::string_view name) override {
    const KernelEntry& entry =
        find_kernel(program_path(folder_, program, "sycl.so"), name, info().warp_width);
    return kernels_.try_emplace(&entry, context_, entry).first->second;
  }

  std::unique_ptr<Graph> capture(const std::function<void()>& /*launches*/) override {
    return nullptr;
  }

  void set_capture_range(bool /*open*/) override {}

 private:
  void transfer(Stream stream, Direction direction, std::size_t bytes, const auto& enqueue) {
    if (bytes == 0) return;
    context_.submit(stream, {.direction = direction, .bytes = static_cast<double>(bytes)},
                    "a SYCL copy or fill", enqueue);
  }

  std::string folder_;
  std::map<const KernelEntry*, SyclKernel> kernels_;
};

}  // namespace

std::unique_ptr<Accelerator> open_device(const DeviceInfo& info, const sycl::device& device,
                                         const std::string& kernels) {
  return std::make_unique<SyclAccelerator>(info, device, kernels);
}

}  // namespace mdperf::md::oneapi
