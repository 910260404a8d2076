/// One rank's atoms as the mini-app holds them: its domain and up to seven zones of ghosts, each
/// cut into columns along z, and each column into clusters.
#pragma once

#include <vector>

#include "model/step/setup.hpp"

namespace mdperf::miniapp {

inline constexpr double z_bins_per_cluster = 12;

/// A part of a zone in which the density is even.
struct Slice {
  double middle = 0;  ///< Along the axis of the layers.
  double density = 0;
  double atoms = 0;
};

struct Zone {
  /// Bit d is set if it lies beyond the domain's upper wall in dimension d. A zone of the half
  /// shell has one bit, and reaches beyond both walls in the later dimensions.
  unsigned bits = 0;
  Vec3 bin{};  ///< The width of a column in x and y, and of a bin of its table in z.
  double columns = 0;
  double volume = 0;  ///< What its atoms would fill at the densities of its slices.
  double atoms = 0;
  Vec3 imports{};     ///< Its atoms, by the dimension along which they arrive.
  Vec3 from_below{};  ///< Those of them that come in the half shell's second message.
  std::vector<Slice> slices;
};

/// The mean cluster in one slice. A column's last one is partly empty.
struct ClusterShape {
  double atoms = 0;
  double per_volume = 0;
  Vec3 size{};  ///< Of its part of the column.
};

/// For the rank whose domain is number `index` along the axis of the layers. The domain is first.
std::vector<Zone> zones_of(const System& system, const Grid& grid, int index);

ClusterShape cluster_in(const System& system, const Zone& zone, double density);

}  // namespace mdperf::miniapp
