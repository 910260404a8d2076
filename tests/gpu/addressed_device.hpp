/// Gives any device's memory an address that MPI can follow, as a CUDA-aware MPI follows CUDA's.
/// Behind the address is a copy on the host. It shows the device's work only once that has been
/// waited for, and a write through it during that work is an error.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "miniapp/accelerator/accelerator.hpp"

namespace mdperf::testing {

class AddressedDevice final : public md::Accelerator {
  using Memory = md::Memory;
  using Stream = md::Stream;

 public:
  explicit AddressedDevice(md::Accelerator& device) : device_(device) {}

  /// What its user has uploaded and downloaded.
  [[nodiscard]] std::size_t host_link_bytes() const { return copied_; }

  std::unique_ptr<Memory> allocate(std::size_t bytes) override {
    return std::make_unique<Mirrored>(*this, bytes);
  }
  void upload(Stream stream, std::span<const std::byte> from, Memory& to,
              std::size_t offset) override {
    copied_ += from.size();
    if (!from.empty()) device_.upload(stream, from, use(to, stream), offset);
  }
  void download(Stream stream, const Memory& from, std::size_t offset,
                std::span<std::byte> to) override {
    copied_ += to.size();
    if (!to.empty()) device_.download(stream, use(from, stream), offset, to);
  }
  void fill(Stream stream, Memory& memory, std::size_t bytes, unsigned char value) override {
    device_.fill(stream, use(memory, stream), bytes, value);
  }
  void copy(Stream stream, const Memory& from, std::size_t from_offset, Memory& to,
            std::size_t to_offset, std::size_t bytes) override {
    device_.copy(stream, use(from, stream), from_offset, use(to, stream), to_offset, bytes);
  }
  md::Kernel& kernel(std::string_view program, std::string_view name) override {
    md::Kernel& real = device_.kernel(program, name);
    return kernels_.try_emplace(&real, real).first->second;
  }
  std::unique_ptr<md::Fft> plan_fft(Stream stream, const md::FftShape& shape, Memory& values,
                                    Memory& spectrum) override {
    return device_.plan_fft(stream, shape, use(values, stream), use(spectrum, stream));
  }
  void order(Stream later, Stream earlier) override {
    device_.order(later, earlier);
    for (Mirrored* memory : memories_) {
      if (memory->awaited_by.contains(earlier)) memory->awaited_by.insert(later);
    }
  }
  void wait(Stream stream) override {
    device_.wait(stream);
    for (Mirrored* memory : memories_) {
      if (!memory->awaited_by.contains(stream)) continue;
      memory->require_no_race();
      memory->awaited_by.clear();
      if (!memory->shown.empty()) memory->show(stream);
    }
  }

  std::unique_ptr<Memory> allocate_pinned(std::size_t bytes) override {
    return device_.allocate_pinned(bytes);
  }
  std::unique_ptr<md::Graph> capture(const std::function<void()>& /*launches*/) override {
    return nullptr;
  }
  bool reach(const Accelerator& /*peer*/) override { return false; }
  [[nodiscard]] const md::DeviceInfo& info() const override { return device_.info(); }
  [[nodiscard]] std::optional<double> free_memory() const override { return device_.free_memory(); }
  void time_with_events(ActivitySink& sink) override { device_.time_with_events(sink); }
  void stop_timing() override { device_.stop_timing(); }
  void set_capture_range(bool open) override { device_.set_capture_range(open); }

 private:
  struct Mirrored final : Memory {
    Mirrored(AddressedDevice& device, std::size_t size)
        : owner(device), real(device.device_.allocate(size)) {
      owner.memories_.insert(this);
    }
    ~Mirrored() override { owner.memories_.erase(this); }

    [[nodiscard]] std::size_t bytes() const override { return real->bytes(); }
    [[nodiscard]] std::byte* address() const override {
      if (shown.empty()) {
        agreed = shown = std::vector(bytes(), std::byte{0xff});
        if (awaited_by.empty()) show(Stream::local);
      }
      return shown.data();
    }

    void show(Stream stream) const {
      owner.device_.download(stream, *real, 0, shown);
      owner.device_.wait(stream);
      agreed = shown;
    }
    void require_no_race() const {
      if (!awaited_by.empty() && shown != agreed) {
        throw md::DeviceError("a message landed in memory that the device was still using");
      }
    }

    AddressedDevice& owner;
    std::unique_ptr<Memory> real;
    mutable std::vector<std::byte> shown;   ///< Empty until the address is asked for.
    mutable std::vector<std::byte> agreed;  ///< `shown`, when it last matched the device.
    mutable std::set<Stream> awaited_by;    ///< A wait for any of these ends its last use.
  };

  struct Launcher final : md::Kernel {
    explicit Launcher(md::Kernel& kernel) : real(kernel) {}
    void launch(Stream stream, int groups, int size, std::span<const md::Argument> given) override {
      std::vector<md::Argument> arguments(given.begin(), given.end());
      for (md::Argument& argument : arguments) {
        if (argument.memory != nullptr) argument.memory = &use(*argument.memory, stream);
      }
      real.launch(stream, groups, size, arguments);
    }
    md::Kernel& real;
  };

  /// Hands the device what has been written through the address, and returns the real memory.
  static Memory& use(const Memory& memory, Stream stream) {
    const auto& mirrored = dynamic_cast<const Mirrored&>(memory);
    mirrored.require_no_race();
    if (mirrored.shown != mirrored.agreed) {
      mirrored.owner.device_.upload(stream, mirrored.shown, *mirrored.real, 0);
      mirrored.owner.device_.wait(stream);
      mirrored.agreed = mirrored.shown;
    }
    mirrored.awaited_by = {stream};
    return *mirrored.real;
  }

  md::Accelerator& device_;
  std::set<Mirrored*> memories_;
  std::map<md::Kernel*, Launcher> kernels_;
  std::size_t copied_ = 0;
};

}  // namespace mdperf::testing
