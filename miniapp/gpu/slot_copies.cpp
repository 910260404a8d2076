#include "miniapp/gpu/slot_copies.hpp"

namespace mdperf::md::gpu {
namespace {

Components components_of(Field field, const Vec3& shift) {
  const bool is_vector = field == Field::position || field == Field::force;
  const Float4 moved = narrow(field == Field::position ? shift : Vec3{}, 0);
  return {.first = is_vector ? 0 : 3,
          .width = is_vector ? 3 : 1,
          .adds = field == Field::force || field == Field::density ? 1 : 0,
          .shift = {moved[0], moved[1], moved[2]}};
}

Work copy_work(double atoms, double numbers) {
  const double bytes = 2 * sizeof(int) * atoms + 2 * sizeof(float) * numbers;
  return {.bytes = bytes, .streamed_bytes = bytes};
}

}  // namespace

DeviceParcels::DeviceParcels(Queue& queue, const Slots& slots, GpuComm comm)
    : queue_(queue),
      slots_(slots),
      is_staged_(comm == GpuComm::staged),
      out_(queue.device()),
      in_(queue.device()),
      host_out_(queue.device()),
      host_in_(queue.device()),
      pack_(queue.device().kernel("copies", "pack_halo")),
      unpack_(queue.device().kernel("copies", "unpack_halo")) {}

void DeviceParcels::forget_parcels() {
  for (AtomList& list : lists_) list.is_current = false;
}

const DeviceArray<int>& DeviceParcels::atoms_of(const Parcel& parcel) {
  while (std::ssize(lists_) <= parcel.index) lists_.push_back({DeviceArray<int>(queue_.device())});
  AtomList& list = lists_[parcel.index];
  if (!list.is_current) {
    list.atoms.resize(parcel.atoms.size());
    list.atoms.upload(Stream::halo, parcel.atoms);
    list.is_current = true;
  }
  return list.atoms;
}

const DeviceArray<Float4>& DeviceParcels::array_of(Field field) const {
  return field == Field::force || field == Field::density ? slots_.forces : slots_.positions;
}

std::span<const std::byte> DeviceParcels::pack(Field field, const Parcel& parcel,
                                               const Vec3& shift) {
  static const DeviceLabel label("pack halo", Phase::halo);
  const Components components = components_of(field, shift);
  const auto count = static_cast<int>(parcel.atoms.size());
  const int numbers = count * components.width;
  out_.resize(numbers);
  host_out_.resize(is_staged_ ? numbers : 0);
  queue_.run(label, copy_work(count, numbers), [&] {
    launch(pack_, Stream::halo, numbers, plain_group, components, count, atoms_of(parcel),
           slots_.slot_of_atom, array_of(field), out_);
    out_.download(Stream::halo, host_out_.items());
  });
  queue_.wait(Stream::halo);
  return std::as_bytes(is_staged_ ? host_out_.items() : out_.items());
}

std::span<std::byte> DeviceParcels::landing(Field field, const Parcel& parcel) {
  in_.resize(parcel.atoms.size() * components_of(field, {}).width);
  host_in_.resize(is_staged_ ? in_.size() : 0);
  return std::as_writable_bytes(is_staged_ ? host_in_.items() : in_.items());
}

void DeviceParcels::unpack(Field field, const Parcel& parcel) {
  static const DeviceLabel label("unpack halo", Phase::halo);
  const auto count = static_cast<int>(parcel.atoms.size());
  queue_.run(label, copy_work(count, static_cast<double>(in_.size())), [&] {
    in_.upload(Stream::halo, host_in_.items());
    launch(unpack_, Stream::halo, std::ssize(in_), plain_group, components_of(field, {}), count,
           atoms_of(parcel), slots_.slot_of_atom, array_of(field), in_);
  });
}

AtomCopies::AtomCopies(Queue& queue, const Slots& slots)
    : queue_(queue),
      slots_(slots),
      in_(queue.device()),
      out_(queue.device()),
      collect_(queue.device().kernel("copies", "collect_atoms")),
      place_(queue.device().kernel("copies", "place_atoms")) {}

void AtomCopies::resize() {
  in_.resize(slots_.atoms());
  out_.resize(slots_.atoms());
}

void AtomCopies::upload_positions(Stream stream, std::span<const Float4> host, Range range) {
  static const DeviceLabel label("upload positions", Phase::transfer);
  upload(label, stream, host, range, slots_.positions, false);
}

void AtomCopies::add_forces(Stream stream, std::span<const Float4> host, Range range) {
  static const DeviceLabel label("upload forces", Phase::transfer);
  upload(label, stream, host, range, slots_.forces, true);
}

void AtomCopies::upload(const DeviceLabel& label, Stream stream, std::span<const Float4> host,
                        Range range, const DeviceArray<Float4>& array, bool adds) {
  const int count = range.end - range.begin;
  queue_.run(label, copy_work(count / 2.0, 4.0 * count), [&] {
    in_.upload(stream, host.subspan(range.begin, count), range.begin);
    launch(place_, stream, count, plain_group, range.begin, range.end, adds ? 1 : 0,
           slots_.slot_of_atom, array, in_);
  });
}

void AtomCopies::download(const DeviceLabel& label, Stream stream, const DeviceArray<Float4>& array,
                          std::span<Float4> host, Range range) {
  const int count = range.end - range.begin;
  queue_.run(label, copy_work(count / 2.0, 4.0 * count), [&] {
    launch(collect_, stream, count, plain_group, range.begin, range.end, slots_.slot_of_atom, array,
           out_);
    out_.download(stream, host.subspan(range.begin, count), range.begin);
  });
}

}  // namespace mdperf::md::gpu
