#include <pthread.h>

#include <array>
#include <string_view>

#include "instrumentation/inside_call.hpp"
#include "instrumentation/pmpi/wrap.hpp"
#include "instrumentation/preload/process.hpp"
#include "instrumentation/preload/ranges.hpp"

namespace mdperf::pmpi {
namespace {

/// The first words of the version of the MPI that the program runs on. Empty for a stub library.
std::string running_mpi() {
  // Every MPI's longest text fits: this is the one call made without knowing which it is.
  std::array<char, 16384> text{};
  int length = 0;
  auto* const get_version = MDPERF_PMPI(Get_library_version);
  if (get_version != nullptr) get_version(text.data(), &length);
  std::string words;
  for (const char* next = text.data(); *next != 0 && *next != '\n' && *next != ','; ++next) {
    const char letter = *next == '\t' ? ' ' : *next;
    if (letter != ' ' || !words.ends_with(' ')) words += letter;
  }
  return words.substr(0, 60);
}

#ifdef OPEN_MPI
constexpr std::string_view built_for = "Open MPI";
#else
constexpr std::string_view built_for = "MPICH";
#endif

/// Whether handles and statuses mean to the running MPI what they meant to this build's mpi.h.
bool has_our_abi(const std::string& version) {
  Dl_info library{};
  if (version.empty() || ::dladdr(preload::find_function("PMPI_Init"), &library) == 0) return false;
  if (std::string_view(library.dli_fname).find("mpi_abi") != std::string_view::npos) return false;
#ifdef OPEN_MPI
  return preload::find_object("ompi_mpi_comm_world") != nullptr;
#else
  return sizeof(MPI_Comm) == sizeof(int) &&
         (version.find("MPICH") != std::string::npos || version.starts_with("MVAPICH") ||
          version.starts_with("Intel(R) MPI"));
#endif
}

void write_calls(Session& session, RankRecord& record) {
  active_session = nullptr;
  // exit() in a signal handler can find the lock held by the call that it interrupted.
  const std::unique_lock lock(session.mutex, std::chrono::milliseconds(500));
  session.log.write_to(record, session.regions);
  if (session.several_threads) {
    record.warnings.emplace_back(
        "Several threads called MPI. A rank counts as in MPI while any of them is, but a "
        "function's time is summed over them.");
  }
}

void start_session() {
  const std::string version = running_mpi();
  if (!has_our_abi(version)) {
    preload::note_unrecorded_mpi(
        version.empty() ? "the program's MPI is a stub, or has no profiling interface"
                        : "the program runs on " + version + ", and this mdperf was built for " +
                              std::string(built_for) + "; build it with the program's MPI");
    return;
  }
  const Peers world = find_peers(MPI_COMM_WORLD);
  ::pthread_atfork(nullptr, nullptr, [] { active_session = nullptr; });
  preload::start_rank(world.size(), [&](detail::TimelineLog& timeline) {
    auto* const session =
        new Session(preload::ranges().tree(), &timeline, world.rank, world.size());
    active_session = session;
    return [session](RankRecord& record) { write_calls(*session, record); };
  });
}

int initialize(void* definition, const Arguments& arguments) {
  const bool is_outermost = !detail::InsideCall::now();
  const detail::InsideCall inside;
  const int result = forward(definition, arguments);
  if (result == MPI_SUCCESS && is_outermost && preload::is_under_record()) start_session();
  return result;
}

int finalize(void* definition, const Arguments& arguments) {
  if (!detail::InsideCall::now()) preload::finish(true);
  const detail::InsideCall inside;
  return forward(definition, arguments);
}

int abort(void* definition, const Arguments& arguments) {
  preload::finish(false);
  return forward(definition, arguments);
}

}  // namespace

MDPERF_HOOK(Init, 2, initialize)
MDPERF_HOOK(Init_thread, 4, initialize)
MDPERF_SYMBOLS(Finalize, finalize, (), ())
MDPERF_HOOK(Abort, 2, abort)

}  // namespace mdperf::pmpi
