/// What the SYCL module expects of a program of kernels, which is a shared library of its own.
#pragma once

#include <string_view>
#include <sycl/sycl.hpp>
#include <vector>

namespace mdperf::md::oneapi {

struct KernelEntry {
  std::string_view name;
  int warp_width;
  std::vector<std::size_t> parameter_bytes;
  sycl::kernel_id (*id)();
  /// Takes the address of each argument's value.
  sycl::event (*launch)(sycl::queue& queue, sycl::nd_range<1> range, const void* const* values);
};

extern "C" [[gnu::visibility("default")]] const std::vector<KernelEntry>* mdperf_sycl_kernels();

}  // namespace mdperf::md::oneapi
