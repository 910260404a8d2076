/// How the wrappers reach the MPI library. In an executable they link to it. The preloaded library
/// links to no MPI, so there every function and predefined handle is looked up on first use.
#pragma once

#include <mpi.h>

#ifdef MDPERF_PRELOAD
#include "instrumentation/preload/symbols.hpp"

#define MDPERF_PMPI(name)                                             \
  ([] {                                                               \
    static void* const found = preload::find_function("PMPI_" #name); \
    return reinterpret_cast<decltype(&PMPI_##name)>(found);           \
  }())

#ifdef OPEN_MPI
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(Handle, object)                \
  ([] {                                                       \
    static void* const found = preload::find_object(#object); \
    return static_cast<Handle>(found);                        \
  }())
#endif

#else
#define MDPERF_PMPI(name) PMPI_##name
#endif
