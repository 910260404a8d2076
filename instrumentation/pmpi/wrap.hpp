/// Makes the MPI entry points from table rows such as
///
///     MDPERF_WRAP_PAIR(Bcast, Ibcast, 5, collective, broadcast)
///
/// which give the function, its non-blocking twin, the number of arguments, the kind of call and
/// its rule. A rule takes the `Call` and as many of the function's arguments as it needs; the
/// compiler checks both the number and the types against mpi.h.
#pragma once

#include <dlfcn.h>

#include <atomic>
#include <bit>
#include <tuple>
#include <type_traits>
#include <utility>

#include "instrumentation/pmpi/call.hpp"

namespace mdperf::pmpi {

template <class T>
T from_word(Word word) {
  if constexpr (std::is_pointer_v<T>) {
    return std::bit_cast<T>(word);
  } else {
    return static_cast<T>(word);
  }
}

template <class Prototype, auto Rule>
struct Wrapped;

template <class... Given, class... Taken, void (*Rule)(Call&, Taken...)>
struct Wrapped<int(Given...), Rule> {
  static constexpr int arity = sizeof...(Given);

  static void apply(Call& call, const Arguments& words) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      Rule(call, from_word<std::tuple_element_t<I, std::tuple<Given...>>>(words[I])...);
    }(std::index_sequence_for<Taken...>());
  }
};

/// The rule of a function that moves no data of the program's.
inline void timed(Call& call) { call.run(); }

/// Calls go on to the next definition of their own name, so that another profiler sees them too.
class NextDefinition {
 public:
  void* get(const char* symbol, [[maybe_unused]] void* fallback) {
    void* found = found_.load(std::memory_order_relaxed);
    if (found != nullptr) return found;
#ifdef MDPERF_PRELOAD
    found = preload::find_function(symbol);
#else
    found = ::dlsym(RTLD_NEXT, symbol);
#endif
    return found_ = found != nullptr ? found : fallback;
  }

 private:
  std::atomic<void*> found_ = nullptr;
};

}  // namespace mdperf::pmpi

// clang-format off
#define MDPERF_WORDS_1(type) type w1
#define MDPERF_WORDS_2(type) MDPERF_WORDS_1(type), type w2
#define MDPERF_WORDS_3(type) MDPERF_WORDS_2(type), type w3
#define MDPERF_WORDS_4(type) MDPERF_WORDS_3(type), type w4
#define MDPERF_WORDS_5(type) MDPERF_WORDS_4(type), type w5
#define MDPERF_WORDS_6(type) MDPERF_WORDS_5(type), type w6
#define MDPERF_WORDS_7(type) MDPERF_WORDS_6(type), type w7
#define MDPERF_WORDS_8(type) MDPERF_WORDS_7(type), type w8
#define MDPERF_WORDS_9(type) MDPERF_WORDS_8(type), type w9
#define MDPERF_WORDS_10(type) MDPERF_WORDS_9(type), type w10
#define MDPERF_WORDS_11(type) MDPERF_WORDS_10(type), type w11
#define MDPERF_WORDS_12(type) MDPERF_WORDS_11(type), type w12
// clang-format on
#define MDPERF_LIST(...) __VA_ARGS__

// NOLINTBEGIN(bugprone-macro-parentheses)
#define MDPERF_SYMBOL(symbol, fallback, handler, parameters, words)            \
  extern "C" int wrap_##symbol parameters __asm__(#symbol);                    \
  int wrap_##symbol parameters {                                               \
    static NextDefinition next;                                                \
    return handler(next.get(#symbol, fallback), Arguments{MDPERF_LIST words}); \
  }
// NOLINTEND(bugprone-macro-parentheses)

// Open MPI's Fortran bindings call the PMPI names, so the preloaded library defines those too.
#ifdef MDPERF_PRELOAD
#define MDPERF_SYMBOLS(name, ...) \
  MDPERF_SYMBOL(MPI_##name, nullptr, __VA_ARGS__) MDPERF_SYMBOL(PMPI_##name, nullptr, __VA_ARGS__)
#else
#define MDPERF_SYMBOLS(name, ...) \
  MDPERF_SYMBOL(MPI_##name, reinterpret_cast<void*>(PMPI_##name), __VA_ARGS__)
#endif

/// Gives every call to `handler(definition, arguments)`, inside a recording or not.
#define MDPERF_HOOK(name, count, handler) \
  MDPERF_SYMBOLS(name, handler, (MDPERF_WORDS_##count(Word)), (MDPERF_WORDS_##count()))

#define MDPERF_FUNCTION(name, count, kind, gives_request, rule, ...)                    \
  static int wrap_##name(void* definition, const Arguments& arguments) {                \
    using Entry = Wrapped<decltype(PMPI_##name), rule>;                                 \
    static_assert(Entry::arity == (count));                                             \
    static constexpr Function entry{"MPI_" #name, CallKind::kind, count, gives_request, \
                                    Entry::apply};                                      \
    return intercept(entry, definition, arguments);                                     \
  }                                                                                     \
  MDPERF_SYMBOLS(name, wrap_##name, __VA_ARGS__)

#define MDPERF_WRAP(name, count, kind, rule)                                    \
  MDPERF_FUNCTION(name, count, kind, false, rule, (MDPERF_WORDS_##count(Word)), \
                  (MDPERF_WORDS_##count()))

/// For a function that gives a request after its `count` other arguments.
#define MDPERF_WRAP_REQUEST(name, count, kind, rule)                                               \
  MDPERF_FUNCTION(name, (count) + 1, kind, true, rule, (MDPERF_WORDS_##count(Word), Word request), \
                  (MDPERF_WORDS_##count(), request))

#define MDPERF_WRAP_PAIR(name, twin, count, kind, rule) \
  MDPERF_WRAP(name, count, kind, rule) MDPERF_WRAP_REQUEST(twin, count, kind, rule)
