#include "instrumentation/meters/meters.hpp"

namespace mdperf {

struct Meters::State {};

Meters::Meters(MeterScope /*scope*/) {}

Meters::~Meters() = default;

MeterReading Meters::stop() { return {}; }

}  // namespace mdperf
