/// Takes a resident rank's atoms through a search on its device, with kernels/migration.cl. Only
/// the atoms that leave, the new ghosts and a few counts go to MPI or to the host.
#pragma once

#include <array>
#include <vector>

#include "miniapp/gpu/slot_copies.hpp"
#include "miniapp/gpu/travel.hpp"
#include "miniapp/kept_atoms.hpp"

namespace mdperf::md::gpu {

/// Its stages are those of `KeptAtoms`. All of it goes into the local stream.
class DeviceMigration {
 public:
  DeviceMigration(Queue& queue, const BackendContext& context, SlotSorter& sorter, GpuComm comm);

  /// After the slots were loaded from the host, with the same atoms.
  void set_atoms(std::span<const Atom> home);

  void collect();
  [[nodiscard]] LoadCensus take_census();
  [[nodiscard]] Motion wrap_atoms(const Vec3& shift);
  void migrate();
  /// Gives `parcels` the atoms of the halo's messages until the next search.
  void import_ghosts(Halo& halo, DeviceParcels& parcels);
  /// Sorts the atoms and the ghosts into the slots, and returns the waters that the rank gained.
  int load_slots();

  /// The own atoms and then the ghosts, as the last search left them.
  [[nodiscard]] const DeviceArray<AtomRecord>& records() const { return records_[current_]; }
  /// The own atoms by number, as of the last search. Waits for the device.
  [[nodiscard]] std::vector<Atom> download_atoms();

 private:
  static constexpr Stream stream = Stream::local;

  void migrate_along(int dimension);
  void import_pulse(const Halo::Pulse& pulse, DeviceParcels& parcels);
  /// Of the own atoms, as `occupied_density` takes them. Waits for the device.
  std::vector<int> count_in_cells();
  /// Waits for the device, and has it count from 0 again.
  TravelCounts take_counts(const DeviceLabel& label);
  /// Waits for the device. Returns the number of items that have landed in `in`.
  template <class Item>
  int exchange(MessageBuffer<Item>& out, int to, MessageBuffer<Item>& in, int from);
  DeviceArray<AtomRecord>& atoms() { return records_[current_]; }
  [[nodiscard]] int held() const { return static_cast<int>(records_[current_].size()); }
  Kernel& kernel(const char* name) const { return queue_.device().kernel("migration", name); }

  Queue& queue_;
  BackendContext context_;
  SlotSorter& sorter_;
  /// The atoms that stay are copied from one to the other.
  std::array<DeviceArray<AtomRecord>, 2> records_;
  int current_ = 0;
  int own_ = 0;
  int waters_gained_ = 0;
  DeviceArray<Float2> kinds_;
  DeviceArray<int> chosen_;
  DeviceArray<int> bins_;
  DeviceArray<ZoneGrid> cells_;
  DeviceArray<TravelCounts> counts_;
  PinnedArray<TravelCounts> host_counts_;
  MessageBuffer<AtomRecord> leavers_;
  MessageBuffer<AtomRecord> arrivals_;
  MessageBuffer<GhostRecord> exports_;
  MessageBuffer<GhostRecord> imports_;
  Kernel& refresh_records_ = kernel("refresh_records");
  Kernel& take_census_ = kernel("take_census");
  Kernel& wrap_atoms_ = kernel("wrap_atoms");
  Kernel& choose_leavers_ = kernel("choose_leavers");
  Kernel& pack_leavers_ = kernel("pack_leavers");
  Kernel& unpack_arrivals_ = kernel("unpack_arrivals");
  Kernel& choose_ghosts_ = kernel("choose_ghosts");
  Kernel& pack_ghosts_ = kernel("pack_ghosts");
  Kernel& unpack_ghosts_ = kernel("unpack_ghosts");
  Kernel& count_in_cells_ = kernel("count_in_cells");
  Kernel& fill_slots_ = kernel("fill_slots");
};

}  // namespace mdperf::md::gpu
