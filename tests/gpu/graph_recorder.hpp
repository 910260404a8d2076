/// Gives any device graphs, by keeping the captured calls with the arguments that they had then. It
/// is as strict as CUDA: it refuses a wait during a capture, a stream that is not joined at its
/// end, and the replay of a graph whose memory has gone.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "instrumentation/device/device_region.hpp"
#include "miniapp/accelerator/accelerator.hpp"

namespace mdperf::testing {

class GraphRecorder final : public md::Accelerator {
  using Call = std::function<void()>;
  using Memory = md::Memory;
  using Stream = md::Stream;

 public:
  explicit GraphRecorder(md::Accelerator& device) : device_(device) {}

  /// What was freed again is included.
  [[nodiscard]] double allocated_bytes() const { return static_cast<double>(allocated_); }
  [[nodiscard]] int replays() const { return replays_; }

  std::unique_ptr<md::Graph> capture(const Call& launches) override {
    auto graph = std::make_unique<Replay>(*this);
    capturing_ = graph.get();
    has_joined_ = {true, false, false};
    launches();
    capturing_ = nullptr;
    require(!is_ahead_[1] && !is_ahead_[2], "a stream was not joined");
    return graph;
  }

  md::Kernel& kernel(std::string_view program, std::string_view name) override {
    md::Kernel& real = device_.kernel(program, name);
    return kernels_.try_emplace(&real, *this, real).first->second;
  }
  std::unique_ptr<md::Fft> plan_fft(Stream stream, const md::FftShape& shape, Memory& values,
                                    Memory& spectrum) override {
    return std::make_unique<KeptFft>(*this, stream,
                                     device_.plan_fft(stream, shape, values, spectrum));
  }
  void fill(Stream stream, Memory& memory, std::size_t bytes, unsigned char value) override {
    submit(stream, [=, this, &memory] { device_.fill(stream, memory, bytes, value); });
  }
  void order(Stream later, Stream earlier) override {
    if (capturing_ != nullptr) has_joined_[static_cast<int>(later)] = true;
    if (later == Stream::local) is_ahead_[static_cast<int>(earlier)] = false;
    submit(later, [=, this] { device_.order(later, earlier); });
  }

  std::unique_ptr<Memory> allocate(std::size_t bytes) override {
    allocated_ += bytes;
    return direct().allocate(bytes);
  }
  std::unique_ptr<Memory> allocate_pinned(std::size_t bytes) override {
    return direct().allocate_pinned(bytes);
  }
  void upload(Stream stream, std::span<const std::byte> from, Memory& to,
              std::size_t offset) override {
    direct().upload(stream, from, to, offset);
  }
  void download(Stream stream, const Memory& from, std::size_t offset,
                std::span<std::byte> to) override {
    direct().download(stream, from, offset, to);
  }
  void copy(Stream stream, const Memory& from, std::size_t from_offset, Memory& to,
            std::size_t to_offset, std::size_t bytes) override {
    direct().copy(stream, from, from_offset, to, to_offset, bytes);
  }
  void wait(Stream stream) override { direct().wait(stream); }
  bool reach(const Accelerator& peer) override { return device_.reach(peer); }
  [[nodiscard]] const md::DeviceInfo& info() const override { return device_.info(); }
  [[nodiscard]] std::optional<double> free_memory() const override { return device_.free_memory(); }
  void time_with_events(ActivitySink& sink) override { device_.time_with_events(*(sink_ = &sink)); }
  void stop_timing() override { device_.stop_timing(); }
  void set_capture_range(bool open) override { device_.set_capture_range(open); }

 private:
  struct Replay final : md::Graph {
    explicit Replay(GraphRecorder& recorder) : owner(recorder) {}
    void launch() override {
      require(allocated == owner.allocated_, "memory has moved since the capture");
      for (const Call& call : calls) call();
      ++owner.replays_;
    }
    GraphRecorder& owner;
    std::size_t allocated = owner.allocated_;
    std::vector<Call> calls;
  };

  struct KeptKernel final : md::Kernel {
    KeptKernel(GraphRecorder& recorder, md::Kernel& kernel) : owner(recorder), real(kernel) {}
    void launch(Stream stream, int groups, int size, std::span<const md::Argument> given) override {
      std::vector<md::Argument> arguments(given.begin(), given.end());
      auto values = std::make_shared<std::vector<std::vector<char>>>();
      for (md::Argument& argument : arguments) {
        const auto* const start = static_cast<const char*>(argument.value);
        argument.value = values->emplace_back(start, start + argument.bytes).data();
      }
      owner.submit(stream, [this, stream, groups, size, arguments, values] {
        real.launch(stream, groups, size, arguments);
      });
    }
    GraphRecorder& owner;
    md::Kernel& real;
  };

  struct KeptFft final : md::Fft {
    KeptFft(GraphRecorder& recorder, Stream in, std::unique_ptr<md::Fft> fft)
        : owner(recorder), stream(in), real(std::move(fft)) {}
    void forward() override {
      owner.submit(stream, [this] { real->forward(); });
    }
    void backward() override {
      owner.submit(stream, [this] { real->backward(); });
    }
    GraphRecorder& owner;
    Stream stream;
    std::unique_ptr<md::Fft> real;
  };

  static void require(bool holds, const char* fault) {
    if (!holds) throw md::DeviceError(fault);
  }

  md::Accelerator& direct() {
    require(capturing_ == nullptr, "this call cannot be captured");
    return device_;
  }

  void submit(Stream stream, const Call& call) {
    if (capturing_ == nullptr) return call();
    require(has_joined_[static_cast<int>(stream)], "a stream is not part of the capture");
    is_ahead_[static_cast<int>(stream)] = true;
    // As CUPTI does, it charges a replayed call to the region that was open at its capture.
    capturing_->calls.emplace_back(
        [call, label = sink_ != nullptr ? sink_->open_label() : nullptr] {
          std::optional<DeviceRegion> region;
          if (label != nullptr) region.emplace(*label);
          call();
        });
  }

  md::Accelerator& device_;
  std::map<md::Kernel*, KeptKernel> kernels_;
  ActivitySink* sink_ = nullptr;
  Replay* capturing_ = nullptr;
  std::array<bool, md::stream_count> has_joined_{};
  std::array<bool, md::stream_count> is_ahead_{};  ///< Of the local stream.
  std::size_t allocated_ = 0;
  int replays_ = 0;
};

}  // namespace mdperf::testing
