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
      out_(queue.device(), comm),
      in_(queue.device(), comm),
      pack_(queue.device().kernel("copies", "pack_halo")),
      unpack_(queue.device().kernel("copies", "unpack_halo")) {}

void DeviceParcels::forget_parcels() {
  for (AtomList& list : lists_) list.is_current = false;
}

DeviceArray<int>& DeviceParcels::list_to_fill(const Parcel& parcel, std::size_t count) {
  while (std::ssize(lists_) <= parcel.index) lists_.push_back({DeviceArray<int>(queue_.device())});
  AtomList& list = lists_[parcel.index];
  list.atoms.resize(count);
  list.is_current = true;
  return list.atoms;
}

bool DeviceParcels::has_list(const Parcel& parcel) const {
  return parcel.index < std::ssize(lists_) && lists_[parcel.index].is_current;
}

int DeviceParcels::count_of(const Parcel& parcel) const {
  return static_cast<int>(has_list(parcel) ? lists_[parcel.index].atoms.size()
                                           : parcel.atoms.size());
}

const DeviceArray<int>& DeviceParcels::atoms_of(const Parcel& parcel) {
  if (!has_list(parcel))
    list_to_fill(parcel, parcel.atoms.size()).upload(Stream::halo, parcel.atoms);
  return lists_[parcel.index].atoms;
}

const DeviceArray<Float4>& DeviceParcels::array_of(Field field) const {
  return field == Field::force || field == Field::density ? slots_.forces : slots_.positions;
}

std::span<const std::byte> DeviceParcels::pack(Field field, const Parcel& parcel,
                                               const Vec3& shift) {
  static const DeviceLabel label("pack halo", Phase::halo);
  const Components components = components_of(field, shift);
  const int count = count_of(parcel);
  const int numbers = count * components.width;
  out_.resize(numbers);
  queue_.run(label, copy_work(count, numbers), [&] {
    launch(pack_, Stream::halo, numbers, plain_group, components, count, atoms_of(parcel),
           slots_.slot_of_atom, array_of(field), out_);
    out_.stage_out(Stream::halo);
  });
  queue_.wait(Stream::halo);
  return out_.bytes_for_mpi();
}

std::span<std::byte> DeviceParcels::landing(Field field, const Parcel& parcel) {
  in_.resize(static_cast<std::size_t>(count_of(parcel)) * components_of(field, {}).width);
  return in_.bytes_for_mpi();
}

void DeviceParcels::unpack(Field field, const Parcel& parcel) {
  static const DeviceLabel label("unpack halo", Phase::halo);
  const int count = count_of(parcel);
  queue_.run(label, copy_work(count, static_cast<double>(in_.size())), [&] {
    in_.stage_in(Stream::halo);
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
