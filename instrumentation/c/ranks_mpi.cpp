#include <dlfcn.h>
#include <fmt/format.h>
#include <mpi.h>

#include <array>
#include <stdexcept>

#include "instrumentation/c/ranks.hpp"
#include "instrumentation/pmpi/mpi_recording.hpp"
#include "instrumentation/pmpi/own_comm.hpp"

namespace mdperf::c_interface {
namespace {

int rank_in(MPI_Comm comm) {
  int rank = 0;
  PMPI_Comm_rank(comm, &rank);
  return rank;
}

bool is_first_on_node() {
  pmpi::OwnComm node;
  PMPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node.handle);
  return rank_in(node.handle) == 0;
}

/// The library that gets the program's MPI calls, if it is not this one.
std::optional<std::string> library_in_front() {
  Dl_info first{};
  Dl_info own{};
  if (::dladdr(::dlsym(RTLD_DEFAULT, "MPI_Send"), &first) == 0 ||
      ::dladdr(reinterpret_cast<void*>(&rank_in), &own) == 0 || first.dli_fbase == own.dli_fbase) {
    return std::nullopt;
  }
  return first.dli_fname;
}

}  // namespace

void require_ranks() {
  int has_begun = 0;
  int has_ended = 0;
  PMPI_Initialized(&has_begun);
  PMPI_Finalized(&has_ended);
  if (has_begun == 0 || has_ended != 0) {
    throw std::runtime_error("mdperf_start and mdperf_stop go between MPI_Init and MPI_Finalize");
  }
}

void start_on_ranks() { start_mpi_recording(); }

std::optional<Profile> stop_on_ranks(double resident_bytes) {
  std::optional<Profile> profile = stop_mpi_recording();
  std::array sums{resident_bytes, is_first_on_node() ? 1.0 : 0.0};
  PMPI_Allreduce(MPI_IN_PLACE, sums.data(), 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (!profile) return profile;
  profile->resident_bytes = sums[0];
  profile->layout.nodes = static_cast<int>(sums[1]);
  if (const auto library = library_in_front()) {
    profile->warnings.push_back(
        fmt::format("MPI calls went to {} first, so their time counts as their regions' own. Link "
                    "mdperf::regions_mpi before MPI, and run without another profiler.",
                    *library));
  }
  return profile;
}

std::string first_fault(const std::string& own) {
  int ranks = 0;
  PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int first = own.empty() ? ranks : rank_in(MPI_COMM_WORLD);
  PMPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (first == ranks) return "";
  std::array<char, 1024> text{};
  own.copy(text.data(), text.size() - 1);
  PMPI_Bcast(text.data(), static_cast<int>(text.size()), MPI_CHAR, first, MPI_COMM_WORLD);
  return fmt::format("rank {}: {}", first, text.data());
}

}  // namespace mdperf::c_interface
