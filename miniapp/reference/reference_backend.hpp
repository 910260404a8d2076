/// Plain scalar code in double precision, as in a textbook: the oracle for the other back ends.
#pragma once

#include <memory>

#include "miniapp/backend.hpp"

namespace mdperf::md {

std::unique_ptr<Backend> make_reference_backend(const BackendContext& context);

}  // namespace mdperf::md
