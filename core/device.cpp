#include "core/device.hpp"

#include <algorithm>
#include <array>

namespace mdperf {

std::span<const std::string_view> names(Direction /*word*/) {
  static constexpr std::array<std::string_view, 7> all{
      "host_to_device", "device_to_host", "device_to_device", "peer_to_peer", "host_to_host",
      "fill",           "other"};
  return all;
}

std::span<const std::string_view> names(DeviceTimer /*word*/) {
  static constexpr std::array<std::string_view, 2> all{"cupti", "events"};
  return all;
}

DeviceCopies& copies_in(std::vector<DeviceCopies>& all, Direction direction) {
  const auto place = std::ranges::lower_bound(all, direction, {}, &DeviceCopies::direction);
  return place != all.end() && place->direction == direction ? *place
                                                             : *all.insert(place, {direction});
}

}  // namespace mdperf
