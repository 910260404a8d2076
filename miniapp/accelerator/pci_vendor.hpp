#pragma once

#include <cstdint>
#include <optional>

#include "core/phase.hpp"

namespace mdperf::md {

inline std::optional<GpuVendor> vendor_with_pci_id(std::uint32_t id) {
  switch (id) {
    case 0x10de: return GpuVendor::nvidia;
    case 0x1002: return GpuVendor::amd;
    case 0x8086: return GpuVendor::intel;
    default: return std::nullopt;
  }
}

}  // namespace mdperf::md
