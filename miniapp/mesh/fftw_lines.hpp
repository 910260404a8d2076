/// A batch of one-dimensional transforms by FFTW, which any thread may apply to any plane.
#pragma once

#include <fftw3.h>

#include <complex>
#include <memory>
#include <stdexcept>
#include <type_traits>

namespace mdperf::md {

/// Where the points of a line lie, and the lines of a batch.
struct LineLayout {
  int point_stride = 1;
  int line_stride = 1;
};

template <class In, class Out>
class FftwLines {
 public:
  /// `sign` matters only if both sides are complex. The arrays are not touched; those of later
  /// calls must be aligned as these are, and be one array if these are.
  FftwLines(int points, int lines, In* in, LineLayout from, Out* out, LineLayout to, int sign = 0) {
    // A plan that is chosen by timing differs from run to run, and so would the forces' last bits.
    constexpr unsigned flags = FFTW_ESTIMATE | FFTW_DESTROY_INPUT;
    const auto plan_with = [&](auto planner, auto... last) {
      plan_.reset(planner(1, &points, lines, raw(in), nullptr, from.point_stride, from.line_stride,
                          raw(out), nullptr, to.point_stride, to.line_stride, last...));
    };
    if constexpr (std::is_floating_point_v<In>) {
      plan_with(either(fftwf_plan_many_dft_r2c, fftw_plan_many_dft_r2c), flags);
    } else if constexpr (std::is_floating_point_v<Out>) {
      plan_with(either(fftwf_plan_many_dft_c2r, fftw_plan_many_dft_c2r), flags);
    } else {
      plan_with(either(fftwf_plan_many_dft, fftw_plan_many_dft), sign, flags);
    }
    if (!plan_) throw std::runtime_error("FFTW cannot transform the PME grid");
  }

  void operator()(In* in, Out* out) const {
    if constexpr (std::is_floating_point_v<In>) {
      either(fftwf_execute_dft_r2c, fftw_execute_dft_r2c)(plan_.get(), raw(in), raw(out));
    } else if constexpr (std::is_floating_point_v<Out>) {
      either(fftwf_execute_dft_c2r, fftw_execute_dft_c2r)(plan_.get(), raw(in), raw(out));
    } else {
      either(fftwf_execute_dft, fftw_execute_dft)(plan_.get(), raw(in), raw(out));
    }
  }

 private:
  static constexpr bool is_single = std::is_same_v<decltype(std::real(In{})), float>;
  using Plan = std::conditional_t<is_single, fftwf_plan_s, fftw_plan_s>;

  static auto either(auto in_single, auto in_double) {
    if constexpr (is_single) {
      return in_single;
    } else {
      return in_double;
    }
  }

  template <class Number>
  static auto raw(Number* numbers) {
    if constexpr (std::is_floating_point_v<Number>) {
      return numbers;
    } else {
      return reinterpret_cast<std::conditional_t<is_single, fftwf_complex, fftw_complex>*>(numbers);
    }
  }

  struct Destroy {
    void operator()(Plan* plan) const { either(fftwf_destroy_plan, fftw_destroy_plan)(plan); }
  };

  std::unique_ptr<Plan, Destroy> plan_;
};

}  // namespace mdperf::md
