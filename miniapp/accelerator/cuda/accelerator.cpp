#include <map>

#include "miniapp/accelerator/accelerator_on.hpp"
#include "miniapp/accelerator/cuda/context.hpp"

namespace mdperf::md::cuda {
namespace {

CUdeviceptr pointer_into(const Memory& memory, std::size_t offset, std::size_t bytes) {
  require_within(memory, offset, bytes);
  return on_device<DeviceMemory>(memory).pointer() + offset;
}

class PinnedMemory final : public Memory {
 public:
  PinnedMemory(const Context& context, std::size_t bytes) : context_(context), bytes_(bytes) {
    context.enter();
    void* address = nullptr;
    check(cuMemAllocHost(&address, std::max<std::size_t>(bytes, 1)),
          fmt::format("cuMemAllocHost of {}", format_size(bytes)));
    address_.reset(static_cast<std::byte*>(address));
  }
  ~PinnedMemory() override { context_.settle(); }

  [[nodiscard]] std::byte* address() const override { return address_.get(); }
  [[nodiscard]] std::size_t bytes() const override { return bytes_; }

 private:
  const Context& context_;
  std::size_t bytes_;
  Owned<std::byte*, cuMemFreeHost> address_;
};

class CudaKernel final : public Kernel {
 public:
  CudaKernel(Context& context, CUmodule module, std::string_view name)
      : context_(context), name_(name), call_(fmt::format("cuLaunchKernel of {}", name)) {
    check_code(cuModuleGetFunction(&function_, module, name_.c_str()),
               fmt::format("cuModuleGetFunction of {}", name), context.info());
  }

  void launch(Stream stream, int groups, int group_size,
              std::span<const Argument> arguments) override {
    if (groups == 0) return;
    static constexpr CUdeviceptr null = 0;
    values_.clear();
    for (const Argument& argument : arguments) {
      const void* value = argument.value != nullptr ? argument.value : &null;
      if (argument.memory != nullptr) value = &on_device<DeviceMemory>(*argument.memory).pointer();
      values_.push_back(const_cast<void*>(value));
    }
    context_.submit(stream, {.kernel = name_}, [&](CUstream queue) {
      check(cuLaunchKernel(function_, groups, 1, 1, group_size, 1, 1, 0, queue, values_.data(),
                           nullptr),
            call_);
    });
  }

 private:
  Context& context_;
  std::string name_;
  std::string call_;
  CUfunction function_ = nullptr;
  std::vector<void*> values_;
};

class CudaGraph final : public Graph {
 public:
  CudaGraph(Context& context, CUgraph graph) : context_(context) {
    CUgraphExec executable = nullptr;
    // Without the flag, every kernel would take the local stream's priority.
    check(cuGraphInstantiateWithFlags(&executable, graph,
                                      CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY),
          "cuGraphInstantiateWithFlags");
    executable_.reset(executable);
  }

  void launch() override {
    context_.submit(Stream::local, {.kernel = "graph"}, [&](CUstream queue) {
      check(cuGraphLaunch(executable_.get(), queue), "cuGraphLaunch");
    });
  }

 private:
  Context& context_;
  Owned<CUgraphExec, cuGraphExecDestroy> executable_;
};

class CudaAccelerator final : public AcceleratorOn<Context, DeviceMemory, PinnedMemory> {
 public:
  CudaAccelerator(const DeviceInfo& device, std::string folder)
      : AcceleratorOn(device), folder_(std::move(folder)) {}
  ~CudaAccelerator() override { context_.settle(); }

  [[nodiscard]] std::optional<double> free_memory() const override {
    return static_cast<double>(context_.free_bytes());
  }

  void upload(Stream stream, std::span<const std::byte> from, Memory& to,
              std::size_t offset) override {
    transfer(stream, Direction::host_to_device, from.size(), "cuMemcpyHtoDAsync",
             [&](CUstream queue) {
               return cuMemcpyHtoDAsync(pointer_into(to, offset, from.size()), from.data(),
                                        from.size(), queue);
             });
  }
  void download(Stream stream, const Memory& from, std::size_t offset,
                std::span<std::byte> to) override {
    transfer(stream, Direction::device_to_host, to.size(), "cuMemcpyDtoHAsync",
             [&](CUstream queue) {
               return cuMemcpyDtoHAsync(to.data(), pointer_into(from, offset, to.size()), to.size(),
                                        queue);
             });
  }
  void fill(Stream stream, Memory& memory, std::size_t bytes, unsigned char value) override {
    transfer(stream, Direction::fill, bytes, "cuMemsetD8Async", [&](CUstream queue) {
      return cuMemsetD8Async(pointer_into(memory, 0, bytes), value, bytes, queue);
    });
  }
  /// Addresses are unified, so the driver knows which device has each.
  void copy(Stream stream, const Memory& from, std::size_t from_offset, Memory& to,
            std::size_t to_offset, std::size_t bytes) override {
    transfer(stream, Direction::device_to_device, bytes, "cuMemcpyAsync", [&](CUstream queue) {
      return cuMemcpyAsync(pointer_into(to, to_offset, bytes),
                           pointer_into(from, from_offset, bytes), bytes, queue);
    });
  }

  bool reach(const Accelerator& peer) override {
    const auto* other = dynamic_cast<const CudaAccelerator*>(&peer);
    if (other == nullptr || other->info().index == info().index) return false;
    int possible = 0;
    check(cuDeviceCanAccessPeer(&possible, device_at(info().index), device_at(other->info().index)),
          "cuDeviceCanAccessPeer");
    if (possible == 0) return false;
    context_.enter();
    const CUresult status = cuCtxEnablePeerAccess(other->context_.handle(), 0);
    if (status != CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED) check(status, "cuCtxEnablePeerAccess");
    return true;
  }

  Kernel& kernel(std::string_view program, std::string_view name) override {
    Program& loaded = programs_[std::string(program)];
    context_.enter();
    if (!loaded.module) {
      const auto path = program_path(folder_, program, driver.program_extension);
      CUmodule module = nullptr;
      check_code(cuModuleLoad(&module, path.c_str()), "cuModuleLoad of " + path, info());
      loaded.module.reset(module);
    }
    return loaded.kernels.try_emplace(std::string(name), context_, loaded.module.get(), name)
        .first->second;
  }

  std::unique_ptr<Graph> capture(const std::function<void()>& launches) override {
    if (context_.is_timing()) return nullptr;
    return std::make_unique<CudaGraph>(context_, context_.capture(launches).get());
  }

  void set_capture_range(bool open) override {
    context_.enter();
    check(open ? cuProfilerStart() : cuProfilerStop(), open ? "cuProfilerStart" : "cuProfilerStop");
  }

 private:
  struct Program {
    Owned<CUmodule, cuModuleUnload> module;
    std::map<std::string, CudaKernel> kernels;
  };

  void transfer(Stream stream, Direction direction, std::size_t bytes, std::string_view call,
                auto enqueue) {
    if (bytes == 0) return;
    context_.submit(stream, {.direction = direction, .bytes = static_cast<double>(bytes)},
                    [&](CUstream queue) { check(enqueue(queue), call); });
  }

  std::string folder_;
  std::map<std::string, Program> programs_;
};

}  // namespace

std::unique_ptr<Accelerator> open_device(const DeviceInfo& device, const std::string& kernels) {
  return std::make_unique<CudaAccelerator>(device, kernels);
}

}  // namespace mdperf::md::cuda
