// NVTX's injection interface: the program's copy of NVTX opens the library that
// NVTX_INJECTION64_PATH names, and hands it tables of function pointers to fill. The layouts are
// those of nvtxDetail/nvtxTypes.h, which only ever grow, so no NVTX header is needed to build.
#include <atomic>
#include <cstdint>
#include <cwchar>
#include <functional>
#include <string>

#include "instrumentation/preload/process.hpp"
#include "instrumentation/preload/ranges.hpp"

namespace mdperf::preload {
namespace {

using Name = Ranges::Name;
using Domain = std::uint64_t;

struct Attributes {
  enum Encoding : std::int32_t { narrow = 1, wide = 2, registered = 3 };

  std::uint16_t version;
  std::uint16_t size;
  std::uint32_t category_colour_and_payload[7];
  Encoding encoding;
  const void* message;
};

using Slot = void (*)();
struct Callbacks {
  std::size_t size;
  int (*get_table)(int module, Slot*** table, unsigned* size);
};

std::string utf8(const wchar_t* text) {
  std::string bytes;
  for (; text != nullptr && *text != 0; ++text) {
    const auto point = static_cast<std::uint32_t>(*text) & 0x1fffffU;
    const unsigned tail = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    bytes += static_cast<char>((tail > 0 ? 0xff80U >> tail : 0) | point >> 6 * tail);
    for (unsigned i = tail; i-- > 0;) bytes += static_cast<char>(0x80U | (point >> 6 * i & 0x3fU));
  }
  return bytes;
}

std::string utf8(const char* text) { return text != nullptr ? text : ""; }

Name name_of(const char* text) { return ranges().intern(text != nullptr ? text : ""); }

Name name_of(const wchar_t* text) { return ranges().intern(utf8(text)); }

Name name_of(const Attributes* event) {
  if (event == nullptr || event->size < sizeof *event || event->message == nullptr) {
    return name_of("");
  }
  switch (event->encoding) {
    case Attributes::narrow: return name_of(static_cast<const char*>(event->message));
    case Attributes::wide: return name_of(static_cast<const wchar_t*>(event->message));
    case Attributes::registered: return static_cast<Name>(event->message);
  }
  return name_of("");
}

// Domains are odd and start/end ranges even, so that they never share a stack. 0 is the default
// domain.
template <class Text>
Domain create_domain(const Text* name) {
  return std::hash<std::string>()(utf8(name)) | 1U;
}

template <class Text>
Name register_string(Domain /*domain*/, const Text* text) {
  return name_of(text);
}

template <class Text>
int push_in(Domain domain, const Text* text) {
  return ranges().open(domain, name_of(text));
}

template <class Text>
int push(const Text* text) {
  return push_in(0, text);
}

int pop_in(Domain domain) { return ranges().close(domain, false); }

int pop() { return pop_in(0); }

std::atomic<std::uint64_t> last_range = 0;

template <class Text>
std::uint64_t start(const Text* text) {
  const std::uint64_t range = last_range += 2;
  ranges().open(range, name_of(text));
  return range;
}

std::uint64_t start_in(Domain /*domain*/, const Attributes* event) { return start(event); }

void end(std::uint64_t range) {
  if (range != 0) ranges().close(range, true);
}

void end_in(Domain /*domain*/, std::uint64_t range) { end(range); }

/// Puts `functions` into the slots of a module's table from `first` on.
void install(const Callbacks& callbacks, int module, unsigned first, auto*... functions) {
  Slot** table = nullptr;
  unsigned size = 0;
  if (callbacks.get_table(module, &table, &size) == 0) return;
  for (const Slot function : {reinterpret_cast<Slot>(functions)...}) {
    if (first < size && table[first] != nullptr) *table[first] = function;
    ++first;
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int InitializeInjectionNvtx2(const void* (*get_export_table)(std::uint32_t)) {
  constexpr int core = 1;
  constexpr int domains = 5;
  const auto* const callbacks = static_cast<const Callbacks*>(get_export_table(1));
  if (callbacks == nullptr || !is_under_record()) return 0;
  install(*callbacks, core, 4, &start<Attributes>, &start<char>, &start<wchar_t>, &end,
          &push<Attributes>, &push<char>, &push<wchar_t>, &pop);
  install(*callbacks, domains, 2, &start_in, &end_in, &push_in<Attributes>, &pop_in);
  install(*callbacks, domains, 10, &register_string<char>, &register_string<wchar_t>,
          &create_domain<char>, &create_domain<wchar_t>);
  return 1;
}

}  // namespace mdperf::preload
