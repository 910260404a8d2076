#include "miniapp/gpu/device_transpose.hpp"

#include <vector>

#include "miniapp/mesh/counted.hpp"

namespace mdperf::md::gpu {
namespace {

const RegionLabel& transpose_label() {
  static const RegionLabel label("PME transpose", Phase::pme_comm);
  return label;
}

const DeviceLabel& pack_label() {
  static const DeviceLabel label("pme pack waves", Phase::pme_comm);
  return label;
}

}  // namespace

DeviceTranspose::DeviceTranspose(Queue& queue, const Communicator& ranks, int line,
                                 const TransposeShape& shape, DeviceArray<Float2>& before,
                                 GpuComm comm)
    : queue_(queue),
      line_(ranks, line),
      shape_(shape),
      after_shape_{own_share(shape.cut).count, shape.third, shape.joined.total},
      before_(before),
      after_(queue.device(), cell_count(after_shape_)),
      messages_(queue, line_, comm, pack_label()),
      cut_(queue.device().kernel("mesh_blocks", "cut_waves")),
      join_(queue.device().kernel("mesh_blocks", "join_waves")) {
  const int parts = line_.size();
  std::vector<int> sent(parts);
  std::vector<int> received(parts);
  for (int part = 0; part < parts; ++part) {
    sent[part] =
        own_share(shape.joined).count * share_of(shape.cut.total, parts, part).count * shape.third;
    received[part] =
        share_of(shape.joined.total, parts, part).count * after_shape_[0] * shape.third;
  }
  messages_.lay_out(sent, received);
}

void DeviceTranspose::forward() {
  const Region region(transpose_label());
  cut(true);
  messages_.forward();
  join(false);
}

void DeviceTranspose::backward() {
  const Region region(transpose_label());
  join(true);
  messages_.backward();
  cut(false);
}

void DeviceTranspose::cut(bool packs) {
  const std::size_t count = messages_.source().size();
  queue_.run(pack_label(), streaming(count, 0, 2 * sizeof(Float2)), [&] {
    launch(cut_, Stream::mesh, static_cast<std::int64_t>(count), plain_group, shape_, packs ? 1 : 0,
           before_, messages_.source());
  });
}

void DeviceTranspose::join(bool packs) {
  constexpr int side = transpose_tile;
  const auto whole_squares = [](std::int64_t count) { return (count + side - 1) / side * side; };
  const int lines = after_shape_[0] * after_shape_[1];
  queue_.run(pack_label(), streaming(after_.size(), 0, 2 * sizeof(Float2)), [&] {
    launch(join_, Stream::mesh, whole_squares(lines) * whole_squares(after_shape_[2]), side * side,
           shape_.joined, lines, packs ? 1 : 0, after_, messages_.target());
  });
}

}  // namespace mdperf::md::gpu
