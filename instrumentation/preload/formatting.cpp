// The meters format their messages with fmt. With its few compiled functions here, the linker drops
// libfmt, which would bring this build's libstdc++ into a program that may need a newer one.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace mdperf::preload {

[[gnu::used]] std::string (*const format_function)(fmt::string_view,
                                                   fmt::format_args) = fmt::vformat;

}  // namespace mdperf::preload
