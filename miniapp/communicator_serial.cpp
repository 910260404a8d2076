#include <algorithm>
#include <cstdlib>

#include "core/error.hpp"
#include "instrumentation/recording.hpp"
#include "miniapp/communicator.hpp"

namespace mdperf::md {

struct Communicator::Handles {};

Communicator::Communicator() = default;

Communicator::Communicator(const Communicator& /*parent*/, int /*colour*/) {}

Communicator::~Communicator() = default;

void Communicator::exchange(std::span<const std::byte> out, int /*to*/, std::span<std::byte> in,
                            int /*from*/) const {
  std::ranges::copy(out, in.begin());
}

std::vector<int> Communicator::all_to_all(std::span<const int> out) const { return {out[0]}; }

void Communicator::all_to_all(const void* out, std::span<const int> out_starts, void* in,
                              std::span<const int> in_starts, std::size_t item_bytes) const {
  std::copy_n(static_cast<const std::byte*>(out) + out_starts[0] * item_bytes,
              (out_starts[1] - out_starts[0]) * item_bytes,
              static_cast<std::byte*>(in) + in_starts[0] * item_bytes);
}

void Communicator::sum(std::span<double> /*values*/) const {}

void Communicator::sum_on_node(std::span<double> /*values*/) const {}

double Communicator::max(double value) const { return value; }

void Communicator::together(const std::function<void()>& action) const { action(); }

void Communicator::start_recording() const { mdperf::start_recording(); }

std::optional<Profile> Communicator::stop_recording(Resource /*job*/) const {
  return mdperf::stop_recording();
}

void Communicator::abort() const { std::_Exit(exit_failure); }

struct Messages::Pending {
  std::vector<std::span<const std::byte>> sends;
  std::vector<std::span<std::byte>> receives;
};

Messages::Messages(const Communicator& /*ranks*/) : pending_(std::make_unique<Pending>()) {}

Messages::~Messages() { wait(); }

void Messages::send(std::span<const std::byte> out, int /*to*/) { pending_->sends.push_back(out); }

void Messages::receive(std::span<std::byte> in, int /*from*/) { pending_->receives.push_back(in); }

void Messages::wait() {
  auto& [sends, receives] = *pending_;
  for (std::size_t i = 0; i < std::min(sends.size(), receives.size()); ++i) {
    std::ranges::copy(sends[i], receives[i].begin());
  }
  *pending_ = {};
}

}  // namespace mdperf::md
