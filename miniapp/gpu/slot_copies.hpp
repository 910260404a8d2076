/// Copies between the slots and the host, or other ranks' devices, with kernels/copies.cl.
#pragma once

#include <deque>

#include "miniapp/gpu/message_buffer.hpp"
#include "miniapp/gpu/slots.hpp"

namespace mdperf::md::gpu {

/// A halo message's atoms, in the halo stream.
class DeviceParcels final : public HaloData {
 public:
  /// With `GpuComm::direct`, the buffers that MPI gets are on the device.
  DeviceParcels(Queue& queue, const Slots& slots, GpuComm comm);

  /// After a search, when the parcels mean other atoms.
  void forget_parcels();
  /// In its place, after a search on the device: where a kernel is to list the parcel's atoms.
  DeviceArray<int>& list_to_fill(const Parcel& parcel, std::size_t count);

  /// Waits for the stream, so that the landing buffer is free again too.
  std::span<const std::byte> pack(Field field, const Parcel& parcel, const Vec3& shift) override;
  std::span<std::byte> landing(Field field, const Parcel& parcel) override;
  void unpack(Field field, const Parcel& parcel) override;

 private:
  struct AtomList {
    DeviceArray<int> atoms;
    bool is_current = false;
  };

  [[nodiscard]] bool has_list(const Parcel& parcel) const;
  [[nodiscard]] int count_of(const Parcel& parcel) const;
  const DeviceArray<int>& atoms_of(const Parcel& parcel);
  [[nodiscard]] const DeviceArray<Float4>& array_of(Field field) const;

  Queue& queue_;
  const Slots& slots_;
  std::deque<AtomList> lists_;
  MessageBuffer<float> out_;
  MessageBuffer<float> in_;
  Kernel& pack_;
  Kernel& unpack_;
};

/// Whole atoms. `host` covers all of them in their own order, and `range` is what to copy.
class AtomCopies {
 public:
  struct Range {
    int begin = 0;
    int end = 0;
  };

  AtomCopies(Queue& queue, const Slots& slots);

  /// After the slots were loaded.
  void resize();

  void upload_positions(Stream stream, std::span<const Float4> host, Range range);
  void add_forces(Stream stream, std::span<const Float4> host, Range range);
  /// `array` is one of the slots'.
  void download(const DeviceLabel& label, Stream stream, const DeviceArray<Float4>& array,
                std::span<Float4> host, Range range);

 private:
  void upload(const DeviceLabel& label, Stream stream, std::span<const Float4> host, Range range,
              const DeviceArray<Float4>& array, bool adds);

  Queue& queue_;
  const Slots& slots_;
  DeviceArray<Float4> in_;
  DeviceArray<Float4> out_;
  Kernel& collect_;
  Kernel& place_;
};

}  // namespace mdperf::md::gpu
