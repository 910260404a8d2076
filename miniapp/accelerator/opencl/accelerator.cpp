#include <map>

#include "core/files.hpp"
#include "miniapp/accelerator/accelerator_on.hpp"
#include "miniapp/accelerator/opencl/context.hpp"

namespace mdperf::md::opencl {
namespace {

using OwnedProgram = Owned<cl_program, clReleaseProgram>;

cl_mem buffer_with(const Memory& memory, std::size_t offset, std::size_t bytes) {
  require_within(memory, offset, bytes);
  return on_device<DeviceMemory>(memory).buffer();
}

Activity moved(Direction direction, std::size_t bytes) {
  return {.direction = direction, .bytes = static_cast<double>(bytes)};
}

OwnedProgram build(const Context& context, const std::string& path) {
  const std::string source = read_small_file(path);
  const char* text = source.c_str();
  auto program = create<OwnedProgram>("clCreateProgramWithSource", clCreateProgramWithSource,
                                      context.handle(), 1U, &text, nullptr);
  cl_device_id device = context.device();
  const auto options = fmt::format("-cl-std=CL1.2 -w -DWARP_WIDTH={}", context.info().warp_width);
  const cl_int status =
      clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    throw DeviceError(fmt::format("{} does not compile for {}:\n{}", path, context.info().name,
                                  query_text("clGetProgramBuildInfo", clGetProgramBuildInfo,
                                             program.get(), device, CL_PROGRAM_BUILD_LOG)));
  }
  check(status, "clBuildProgram of " + path);
  return program;
}

/// OpenCL pins the host's side of a buffer that it allocates there, for as long as it is mapped.
class PinnedMemory final : public Memory {
 public:
  PinnedMemory(const Context& context, std::size_t bytes) : context_(context), bytes_(bytes) {
    const auto size = std::max<std::size_t>(bytes, 1);
    buffer_ = create<Buffer>(fmt::format("clCreateBuffer of {} on the host", format_size(bytes)),
                             clCreateBuffer, context.handle(),
                             CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, nullptr);
    address_ = create<void*>("clEnqueueMapBuffer", clEnqueueMapBuffer, context.queue(Stream::local),
                             buffer_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0U, size, 0U,
                             nullptr, nullptr);
  }
  ~PinnedMemory() override {
    context_.settle();
    check_release(clEnqueueUnmapMemObject(context_.queue(Stream::local), buffer_.get(), address_, 0,
                                          nullptr, nullptr));
    context_.settle();
  }

  [[nodiscard]] std::byte* address() const override { return static_cast<std::byte*>(address_); }
  [[nodiscard]] std::size_t bytes() const override { return bytes_; }

 private:
  const Context& context_;
  std::size_t bytes_;
  Buffer buffer_;
  void* address_ = nullptr;
};

class OpenclKernel final : public Kernel {
 public:
  OpenclKernel(Context& context, cl_program program, std::string_view name)
      : context_(context),
        name_(name),
        call_(fmt::format("clEnqueueNDRangeKernel of {}", name)),
        kernel_(create<decltype(kernel_)>(fmt::format("clCreateKernel of {}", name), clCreateKernel,
                                          program, name_.c_str())),
        parameters_(query<cl_uint>("clGetKernelInfo", clGetKernelInfo, kernel_.get(),
                                   CL_KERNEL_NUM_ARGS)) {}

  void launch(Stream stream, int groups, int group_size,
              std::span<const Argument> arguments) override {
    if (arguments.size() != parameters_) {
      throw DeviceError(fmt::format("{} takes {}, not {}", name_,
                                    format_count(parameters_, "argument"), arguments.size()));
    }
    if (groups == 0) return;
    for (cl_uint i = 0; i < parameters_; ++i) set(i, arguments[i]);
    const std::size_t local = group_size;
    const std::size_t global = local * groups;
    context_.submit(stream, {.kernel = name_}, call_, [&](cl_command_queue queue, cl_event* event) {
      return clEnqueueNDRangeKernel(queue, kernel_.get(), 1, nullptr, &global, &local, 0, nullptr,
                                    event);
    });
  }

 private:
  void set(cl_uint index, const Argument& argument) {
    cl_mem buffer = argument.memory != nullptr ? buffer_with(*argument.memory, 0, 0) : nullptr;
    const cl_int status =
        buffer == nullptr && argument.value != nullptr
            ? clSetKernelArg(kernel_.get(), index, argument.bytes, argument.value)
            : clSetKernelArg(kernel_.get(), index, sizeof(cl_mem), static_cast<void*>(&buffer));
    if (status != CL_SUCCESS) check(status, fmt::format("clSetKernelArg {} of {}", index, name_));
  }

  Context& context_;
  std::string name_;
  std::string call_;
  Owned<cl_kernel, clReleaseKernel> kernel_;
  cl_uint parameters_;
};

class OpenclAccelerator final : public AcceleratorOn<Context, DeviceMemory, PinnedMemory> {
 public:
  OpenclAccelerator(const DeviceInfo& info, cl_device_id device, std::string folder)
      : AcceleratorOn(info, device), folder_(std::move(folder)) {}
  ~OpenclAccelerator() override { context_.settle(); }

  [[nodiscard]] std::optional<double> free_memory() const override { return std::nullopt; }

  void upload(Stream stream, std::span<const std::byte> from, Memory& to,
              std::size_t offset) override {
    if (from.empty()) return;
    context_.submit(stream, moved(Direction::host_to_device, from.size()), "clEnqueueWriteBuffer",
                    [&](cl_command_queue queue, cl_event* event) {
                      return clEnqueueWriteBuffer(queue, buffer_with(to, offset, from.size()),
                                                  CL_FALSE, offset, from.size(), from.data(), 0,
                                                  nullptr, event);
                    });
  }
  void download(Stream stream, const Memory& from, std::size_t offset,
                std::span<std::byte> to) override {
    if (to.empty()) return;
    context_.submit(stream, moved(Direction::device_to_host, to.size()), "clEnqueueReadBuffer",
                    [&](cl_command_queue queue, cl_event* event) {
                      return clEnqueueReadBuffer(queue, buffer_with(from, offset, to.size()),
                                                 CL_FALSE, offset, to.size(), to.data(), 0, nullptr,
                                                 event);
                    });
  }
  void fill(Stream stream, Memory& memory, std::size_t bytes, unsigned char value) override {
    if (bytes == 0) return;
    // Some drivers fill one pattern at a time.
    const cl_uint word = 0x01010101U * value;
    const std::size_t pattern = bytes % sizeof word == 0 ? sizeof word : 1;
    context_.submit(stream, moved(Direction::fill, bytes), "clEnqueueFillBuffer",
                    [&](cl_command_queue queue, cl_event* event) {
                      return clEnqueueFillBuffer(queue, buffer_with(memory, 0, bytes), &word,
                                                 pattern, 0, bytes, 0, nullptr, event);
                    });
  }
  void copy(Stream stream, const Memory& from, std::size_t from_offset, Memory& to,
            std::size_t to_offset, std::size_t bytes) override {
    if (bytes == 0) return;
    context_.submit(stream, moved(Direction::device_to_device, bytes), "clEnqueueCopyBuffer",
                    [&](cl_command_queue queue, cl_event* event) {
                      return clEnqueueCopyBuffer(queue, buffer_with(from, from_offset, bytes),
                                                 buffer_with(to, to_offset, bytes), from_offset,
                                                 to_offset, bytes, 0, nullptr, event);
                    });
  }
  bool reach(const Accelerator& /*peer*/) override { return false; }

  Kernel& kernel(std::string_view program, std::string_view name) override {
    Program& built = programs_[std::string(program)];
    if (!built.handle) built.handle = build(context_, program_path(folder_, program, "cl"));
    return built.kernels.try_emplace(std::string(name), context_, built.handle.get(), name)
        .first->second;
  }

  std::unique_ptr<Graph> capture(const std::function<void()>& /*launches*/) override {
    return nullptr;
  }

  void set_capture_range(bool /*open*/) override {}

 private:
  struct Program {
    OwnedProgram handle;
    std::map<std::string, OpenclKernel> kernels;
  };

  std::string folder_;
  std::map<std::string, Program> programs_;
};

}  // namespace

std::unique_ptr<Accelerator> open_device(const DeviceInfo& info, cl_device_id device,
                                         const std::string& kernels) {
  return std::make_unique<OpenclAccelerator>(info, device, kernels);
}

}  // namespace mdperf::md::opencl
