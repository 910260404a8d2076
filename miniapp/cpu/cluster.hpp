#pragma once

#include <array>
#include <cstdint>

namespace mdperf::md {

/// An atom's slot is its cluster's index times this, plus its place in the cluster.
inline constexpr int cluster_size = 4;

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
  /// Of a range of clusters.
  [[nodiscard]] IndexRange slots() const { return {begin * cluster_size, end * cluster_size}; }
  /// Piece `index` of `count` nearly equal ones.
  [[nodiscard]] IndexRange part(int index, int count) const {
    const auto cut = [&](std::int64_t n) { return begin + static_cast<int>(n * size() / count); };
    return {cut(index), cut(index + 1)};
  }
};

}  // namespace mdperf::md
