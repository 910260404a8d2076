#pragma once

#include "miniapp/gpu/layout.hpp"
#include "miniapp/gpu/queue.hpp"

namespace mdperf::md::gpu {

/// Three sums that kernels add to, spread over buckets that the host adds in double precision.
class Tally {
 public:
  Tally(Queue& queue, Stream stream)
      : queue_(queue),
        stream_(stream),
        buckets_(queue.device(), tally_buckets),
        copy_(queue.device(), tally_buckets) {}

  [[nodiscard]] const DeviceArray<Float4>& buckets() const { return buckets_; }

  void clear() {
    queue_.run(label(), {}, [&] { buckets_.fill(stream_, 0); });
  }

  /// Waits for the stream.
  Vec3 total() {
    queue_.run(label(), {}, [&] { buckets_.download(stream_, copy_.items()); });
    queue_.wait(stream_);
    Vec3 sum{};
    for (const Float4& bucket : copy_.items()) sum = sum + widen(bucket);
    return sum;
  }

 private:
  static const DeviceLabel& label() {
    static const DeviceLabel sums("copy sums", Phase::transfer);
    return sums;
  }

  Queue& queue_;
  Stream stream_;
  DeviceArray<Float4> buckets_;
  PinnedArray<Float4> copy_;
};

}  // namespace mdperf::md::gpu
