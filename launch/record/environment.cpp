#include "launch/record/environment.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/recording/spool.hpp"

namespace mdperf {
namespace {

void append(Variables& variables, const char* name, const std::string& item, char separator = ':') {
  const char* const old = std::getenv(name);
  variables[name] =
      old != nullptr && *old != 0 ? fmt::format("{}{}{}", old, separator, item) : item;
}

}  // namespace

Variables recording_variables(const std::filesystem::path& folder, bool wants_timeline) {
  const std::filesystem::path library = companion("libmdperf-record.so");
  if (library.string().find(':') != std::string::npos) {
    throw RunError(library.string() + " cannot be preloaded; move it to a path without a colon");
  }
  Variables variables{{spool::folder_variable, folder},
                      {spool::parent_variable, std::to_string(::getpid())}};
  if (wants_timeline) variables[spool::timeline_variable] = "1";
  // LD_PRELOAD is split at spaces too, and LD_LIBRARY_PATH is not.
  const bool has_space = library.string().find(' ') != std::string::npos;
  append(variables, "LD_PRELOAD", has_space ? library.filename() : library);
  if (has_space) append(variables, "LD_LIBRARY_PATH", library.parent_path());
  if (std::getenv("NVTX_INJECTION64_PATH") == nullptr) variables["NVTX_INJECTION64_PATH"] = library;
  // A program built with AddressSanitizer would refuse to start after another library.
  append(variables, "ASAN_OPTIONS", "verify_asan_link_order=0");
  return variables;
}

// A tune file, unlike mca_base_env_list, may be combined with the user's own -x options.
void export_through_mpirun(const std::filesystem::path& folder, Variables& variables) {
  const std::string path = folder / "open-mpi.conf";
  if (path.find(',') != std::string::npos) return;
  std::string options;
  for (const auto& variable : variables) options += fmt::format("-x {}\n", variable.first);
  write_file(path, options);
  append(variables, "OMPI_MCA_mca_base_envar_file_prefix", path, ',');
}

}  // namespace mdperf
