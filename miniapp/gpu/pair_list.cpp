#include "miniapp/gpu/pair_list.hpp"

namespace mdperf::md::gpu {
namespace {

const DeviceLabel& search_label() {
  static const DeviceLabel label("pair search", Phase::search);
  return label;
}

float squared(double length) { return static_cast<float>(length * length); }

}  // namespace

PairList::PairList(Queue& queue, const BackendContext& context, const SlotSorter& sorter,
                   Partners partners)
    : queue_(queue),
      context_(context),
      slots_(sorter.slots()),
      columns_(sorter.columns()),
      partners_(partners),
      is_pruned_(context.settings.prune_interval > 0),
      tiling_{queue.device().info().warp_width},
      outer_(queue.device()),
      pruned_(queue.device()),
      outer_lengths_(queue.device()),
      pruned_lengths_(queue.device()),
      counts_(queue.device(), 1),
      host_counts_(queue.device(), 1),
      find_candidates_(queue.device().kernel("search", "find_candidates")),
      refine_list_(queue.device().kernel("search", "refine_list")),
      prune_list_(queue.device().kernel("search", "prune_list")) {}

bool PairList::search() {
  const int first_stride = stride_;
  for (;;) {
    const auto supers = static_cast<std::size_t>(slots_.supers());
    outer_.resize(supers * stride_);
    outer_lengths_.resize(supers);
    pruned_.resize(is_pruned_ ? supers * stride_ : 0);
    pruned_lengths_.resize(supers);
    queue_.run(search_label(), {}, [&] { launch_search(); });
    queue_.wait(Stream::local);
    found_ = host_counts_.items()[0];
    if (found_.longest <= stride_) break;
    stride_ = (found_.longest + found_.longest / 4) / tiling_.batch_size * tiling_.batch_size +
              tiling_.batch_size;
  }

  const double box_flops = 6 + 11.0 * tiling_.i_clusters;
  const double written = 1.0 * sizeof(Entry) * found_.sizes[list_candidates].entries;
  Work work{.flops = box_flops * found_.boxes_tested,
            .bytes = 2.0 * sizeof(Float4) * found_.boxes_tested + written,
            .streamed_bytes = static_cast<double>(columns_.boxes.bytes()) + written};
  work += sift_work(found_.sizes[list_candidates], found_.sizes[list_outer]);
  if (is_pruned_) work += sift_work(found_.sizes[list_outer], found_.sizes[list_pruned]);
  count_device_work(search_label(), work);
  return stride_ != first_stride;
}

void PairList::launch_search() {
  constexpr Stream stream = Stream::local;
  const SortGrid& grid = columns_.grid;
  const double reach = context_.settings.list_cutoff();
  const bool is_own = partners_ == Partners::own;
  const std::int64_t threads = std::int64_t{slots_.supers()} * tiling_.warp_size;
  counts_.fill(stream, 0);
  launch(find_candidates_, stream, threads, tiling_.warp_size, grid, static_cast<float>(reach),
         is_own ? 0 : columns_.own_zones, is_own ? columns_.own_zones : grid.zones, stride_,
         columns_.zones, columns_.bins, columns_.first_super, columns_.column_of_super,
         columns_.boxes, outer_, outer_lengths_, counts_);
  launch(refine_list_, stream, threads, tiling_.warp_size, grid.period, squared(reach),
         context_.field.ewald() != nullptr ? 1 : 0, stride_, slots_.positions, slots_.tags, outer_,
         outer_lengths_, counts_);
  if (is_pruned_) launch_prune(stream);
  counts_.download(stream, host_counts_.items());
}

void PairList::prune(Stream stream) {
  static const DeviceLabel label("prune list", Phase::search);
  if (!is_pruned_) return;
  queue_.run(label, sift_work(found_.sizes[list_outer], found_.sizes[list_pruned]),
             [&] { launch_prune(stream); });
}

void PairList::launch_prune(Stream stream) {
  launch(prune_list_, stream, std::int64_t{slots_.supers()} * tiling_.warp_size, tiling_.warp_size,
         columns_.grid.period, squared(context_.settings.pruned_cutoff()), stride_,
         slots_.positions, outer_, outer_lengths_, pruned_, pruned_lengths_, counts_);
}

Work PairList::sift_work(ListSize from, ListSize to) const {
  const double lists = sizeof(Entry) * (1.0 * from.entries + to.entries);
  const auto positions = static_cast<double>(slots_.positions.bytes());
  return {.flops = distance_flops * tiling_.warp_size * from.tiles + image_flops * from.entries,
          .bytes = lists + positions + 1.0 * sizeof(Float4) * double{j_size} * from.entries,
          .streamed_bytes = lists + positions};
}

}  // namespace mdperf::md::gpu
