/// The physics that CPUs and GPUs share, as C++. The .h files are written in the subset of C that
/// CUDA and OpenCL compile too; this supplies its words for float and double.
#pragma once

#include <cmath>
#include <concepts>

namespace mdperf::md::physics {

template <std::floating_point Real>
Real reciprocal(Real x) {
  return 1 / x;
}
template <std::floating_point Real>
Real square_root(Real x) {
  return std::sqrt(x);
}
template <std::floating_point Real>
Real inverse_square_root(Real x) {
  return 1 / std::sqrt(x);
}
auto exponential(std::floating_point auto x) { return std::exp(x); }
auto logarithm(std::floating_point auto x) { return std::log(x); }
auto sine(std::floating_point auto x) { return std::sin(x); }
auto cosine(std::floating_point auto x) { return std::cos(x); }
auto arc_tangent(std::floating_point auto y, std::floating_point auto x) {
  return std::atan2(y, x);
}

template <class Real>
struct Vector3 {
  Real x, y, z;

  friend Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
  friend Vector3 operator*(Real s, Vector3 a) { return {s * a.x, s * a.y, s * a.z}; }
  friend Real dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend Vector3 cross(Vector3 a, Vector3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
};

template <class Real>
struct Molecular {
  using real = Real;
  using real3 = Vector3<Real>;
  static real number(double value) { return static_cast<real>(value); }
  static real3 vector3(real x, real y, real z) { return {x, y, z}; }

#define FUNCTION [[gnu::always_inline]] static inline
#include "miniapp/physics/bonded.h"
#include "miniapp/physics/settle.h"
#undef FUNCTION
};

}  // namespace mdperf::md::physics
