#include "core/device.hpp"

#include <array>

namespace mdperf {

std::span<const std::string_view> names(Direction /*word*/) {
  static constexpr std::array<std::string_view, 7> all{
      "host_to_device", "device_to_host", "device_to_device", "peer_to_peer", "host_to_host",
      "fill",           "other"};
  return all;
}

}  // namespace mdperf
