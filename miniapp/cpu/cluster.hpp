#pragma once

#include <array>
#include <cstdint>

namespace mdperf::md {

inline constexpr int cluster_size = 4;
inline constexpr int tile_pairs = cluster_size * cluster_size;

/// One number for each of four atoms. An atom's slot is its cluster's index times four, plus its
/// lane.
template <class Real>
using Row = std::array<Real, cluster_size>;

/// Positions, velocities or forces of four atoms, as xxxx yyyy zzzz.
template <class Real>
using Cluster = std::array<Row<Real>, 3>;

template <class Real>
Real& at_slot(Row<Real>* rows, unsigned slot) {
  return rows[slot / cluster_size][slot % cluster_size];
}

template <class Real>
Real& at_slot(Cluster<Real>* clusters, unsigned slot, int dimension) {
  return clusters[slot / cluster_size][dimension][slot % cluster_size];
}

template <class To, class From, std::size_t size>
std::array<To, 3> converted(const std::array<From, size>& v) {
  return {static_cast<To>(v[0]), static_cast<To>(v[1]), static_cast<To>(v[2])};
}

struct IndexRange {
  int begin = 0;
  int end = 0;

  [[nodiscard]] int size() const { return end - begin; }
  [[nodiscard]] bool contains(int index) const {
    return static_cast<unsigned>(index - begin) < static_cast<unsigned>(end - begin);
  }
  /// Piece `index` of `count` nearly equal ones.
  [[nodiscard]] IndexRange part(int index, int count) const {
    const auto cut = [&](std::int64_t n) { return begin + static_cast<int>(n * size() / count); };
    return {cut(index), cut(index + 1)};
  }
};

}  // namespace mdperf::md
