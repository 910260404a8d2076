#include "importers/import.hpp"

#include <fmt/format.h>

#include <array>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "core/profile_file.hpp"
#include "core/text.hpp"
#include "importers/gromacs/log.hpp"
#include "importers/lammps/log.hpp"
#include "importers/line_reader.hpp"
#include "importers/nsight/ncu.hpp"
#include "importers/nsight/nsys_export.hpp"
#include "importers/nsight/nsys_stats.hpp"
#include "importers/tables/mdbenchmark.hpp"
#include "importers/tables/measurements.hpp"
#include "importers/tables/power_log.hpp"

namespace mdperf {
namespace {

using namespace importers;
using namespace std::string_view_literals;

/// A format that one line gives away. Whatever precedes that line, such as a job script, is
/// skipped.
struct TextFormat {
  Source source;
  bool (*is_signature)(std::string_view line);
  /// Starts at the reader's current line. Its errors leave the file's name to the caller.
  std::vector<Profile> (*read)(LineReader& lines);
};
constexpr std::array text_formats{
    TextFormat{Source::log, gromacs::is_signature, gromacs::read_log},
    TextFormat{Source::log, lammps::is_signature, lammps::read_log},
    TextFormat{Source::ncu, nsight::is_ncu_signature, nsight::read_ncu},
    TextFormat{Source::nsys_stats, nsight::is_stats_signature, nsight::read_stats},
    TextFormat{Source::table, tables::is_mdbenchmark_header, tables::read_mdbenchmark},
    TextFormat{Source::table, tables::is_measurements_header, tables::read_measurements},
    TextFormat{Source::power_log, tables::is_power_signature, tables::read_power_log}};

std::vector<Profile> read_text(LineReader& lines) {
  while (lines.advance()) {
    for (const TextFormat& format : text_formats) {
      if (!format.is_signature(lines.line())) continue;
      std::vector<Profile> runs = format.read(lines);
      for (Profile& run : runs) run.provenance.source = format.source;
      return runs;
    }
  }
  throw InputError("is not a kind of file that mdperf reads");
}

}  // namespace

std::vector<Profile> import_runs(const std::filesystem::path& path) {
  constexpr std::size_t largest_profile = std::size_t{64} << 20U;
  const std::string file = path.string();
  std::string json;
  try {
    LineReader lines(path);
    if (!trim(lines.head()).starts_with('{')) {
      const bool is_database = lines.head().starts_with("SQLite format 3");
      auto runs = is_database ? std::vector{nsight::read_export(path)} : read_text(lines);
      for (Profile& run : runs) run.file = file;
      return runs;
    }
    json = lines.whole(largest_profile);
  } catch (const InputError& error) {
    throw InputError(in_file(file, error.what()));
  }
  return {parse_profile(json, file)};
}

}  // namespace mdperf
