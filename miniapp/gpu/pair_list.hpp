/// The tiles of a rank's superclusters, on the device; see kernels/search.cl.
#pragma once

#include "miniapp/gpu/slots.hpp"

namespace mdperf::md::gpu {

/// The pairs among a rank's own atoms can start before the ghosts arrive, so they have their own
/// list.
enum class Partners { own, ghosts };

class PairList {
 public:
  PairList(Queue& queue, const BackendContext& context, const SlotSorter& sorter,
           Partners partners);

  /// In the local stream, after a sort. It waits for the device, to see that the lists fit. Returns
  /// whether they had to move, which ends the life of any graph that uses them.
  bool search();
  /// Does nothing if the settings ask for no pruning. A search prunes by itself.
  void prune(Stream stream);

  [[nodiscard]] const Tiling& tiling() const { return tiling_; }
  [[nodiscard]] int stride() const { return stride_; }
  [[nodiscard]] const DeviceArray<Entry>& entries() const { return is_pruned_ ? pruned_ : outer_; }
  [[nodiscard]] const DeviceArray<int>& lengths() const {
    return is_pruned_ ? pruned_lengths_ : outer_lengths_;
  }
  /// Of `entries`, as the last search left them.
  [[nodiscard]] ListSize size() const {
    return found_.sizes[is_pruned_ ? list_pruned : list_outer];
  }
  /// In those tiles, whether or not they are in range.
  [[nodiscard]] double pairs() const { return 1.0 * tiling_.warp_size * size().tiles; }

 private:
  void launch_search();
  void launch_prune(Stream stream);
  [[nodiscard]] Work sift_work(ListSize from, ListSize to) const;

  Queue& queue_;
  BackendContext context_;
  const Slots& slots_;
  const Columns& columns_;
  Partners partners_;
  bool is_pruned_;
  Tiling tiling_;
  int stride_ = tiling_.batch_size;
  SearchCounts found_{};
  DeviceArray<Entry> outer_;
  DeviceArray<Entry> pruned_;
  DeviceArray<int> outer_lengths_;
  DeviceArray<int> pruned_lengths_;
  DeviceArray<SearchCounts> counts_;
  PinnedArray<SearchCounts> host_counts_;
  Kernel& find_candidates_;
  Kernel& refine_list_;
  Kernel& prune_list_;
};

/// The separation and its square.
inline constexpr double distance_flops = 8;
/// Moving a j-cluster to its image.
inline constexpr double image_flops = 6.0 * double{j_size};

}  // namespace mdperf::md::gpu
