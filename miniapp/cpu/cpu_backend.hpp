/// The cluster-pair method (Pall and Hess, Comput. Phys. Commun. 184, 2641, 2013) on SIMD and
/// threads.
///
/// Atoms are sorted into compact clusters of four. The list names pairs of clusters, and the kernel
/// computes all sixteen of their atom pairs at once. That wastes work on pairs beyond the cut-off,
/// but needs no gather or scatter.
#pragma once

#include <memory>

#include "miniapp/backend.hpp"

namespace mdperf::md {

std::unique_ptr<Backend> make_cpu_backend(Precision precision, int threads, ListKind kernel,
                                          const BackendContext& context);

}  // namespace mdperf::md
