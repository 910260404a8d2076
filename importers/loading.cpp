#include "importers/loading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>

#include "core/error.hpp"
#include "core/profile_change.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "importers/combine.hpp"
#include "importers/folder.hpp"
#include "importers/grouping.hpp"
#include "importers/import.hpp"
#include "importers/line_reader.hpp"

namespace mdperf {
namespace {

namespace fs = std::filesystem;
using Runs = std::vector<Profile>;

void append(Runs& runs, Runs more) { std::ranges::move(more, std::back_inserter(runs)); }

/// nsys leaves its export beside the report, and the two are one run.
bool has_export_beside(const fs::path& file) {
  std::error_code absent;
  return (file.extension() == ".nsys-rep" || file.extension() == ".qdrep") &&
         fs::exists(fs::path(file).replace_extension(".sqlite"), absent);
}

std::string block_list(const Runs& blocks) {
  constexpr std::size_t most_shown = 12;
  std::string list;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (i >= most_shown - 1 && i + 1 < blocks.size()) continue;
    const Profile& block = blocks[i];
    list += fmt::format("{}{}: {}{}{}", i > 0 ? "; " : "", i + 1,
                        block.provenance.block ? *block.provenance.block + ", " : "",
                        block.steps ? format_count(*block.steps, "step") + " in " : "",
                        format_quantity(block.seconds, Dimension::time));
  }
  return list;
}

class Loader {
 public:
  explicit Loader(const LoadRequest& request) : request_(request) {}

  Loaded load() {
    Runs parts;
    for (const std::string& file : request_.files) {
      std::error_code absent;
      attempt(file, [&] {
        append(parts, fs::is_directory(file, absent) ? read_folder(file) : read_file(file));
      });
    }
    std::vector<Runs> groups;
    if (request_.combine && !parts.empty()) {
      groups.push_back(std::move(parts));
    } else {
      groups = group_by_run(std::move(parts), loaded_.warnings);
    }
    for (Runs& group : groups) {
      const std::string file = group.front().file;
      attempt(file, [&] {
        Profile run = combine(std::move(group));
        const bool is_timeless = run.provenance.source == Source::power_log && run.power_log &&
                                 !run.power_log->has_times;
        if (is_timeless && request_.needs_times) {
          throw InputError(file + ": is a power log with no times; name the run's log beside it");
        }
        for (const std::string& setting : request_.given) apply_given(run, setting);
        loaded_.runs.push_back(std::move(run));
      });
    }
    return std::move(loaded_);
  }

 private:
  void attempt(const std::string& file, const auto& action) {
    try {
      action();
    } catch (const InputError& error) {
      std::string_view reason = error.what();
      if (reason.starts_with(file + ": ")) reason.remove_prefix(file.size() + 2);
      loaded_.failures.push_back({file, std::string(reason), error.what()});
    }
  }

  [[nodiscard]] Runs read_file(const std::string& file) {
    ImportedFile imported = request_.importer ? request_.importer(file) : import_file(file, file);
    for (const std::string& warning : imported.warnings) {
      loaded_.warnings.push_back(importers::in_file(file, warning));
    }
    Runs all = std::move(imported.runs);
    const std::int64_t count = std::ssize(all);
    if (count == 1 && is_supplement(all.front())) return all;
    if (request_.run > count) {
      throw InputError(fmt::format("{}: has {}, so there is no run {}", file,
                                   format_count(count, "timed block"), request_.run));
    }
    if (request_.run > 0) return {all[request_.run - 1]};
    const bool takes_all = request_.blocks == Blocks::all && !request_.combine;
    if (takes_all || all.front().provenance.source == Source::table) return all;
    if (count > 1) {
      loaded_.warnings.push_back(
          fmt::format("{} has {} timed blocks ({}). This is the last, {}; --run N picks another.",
                      file, count, block_list(all), count));
    }
    return {all.back()};
  }

  /// A job's folder holds inputs and trajectories too, which are no failure.
  Runs read_folder(const std::string& folder) {
    const std::vector<std::string> files = files_under(folder);
    const std::size_t failures_before = loaded_.failures.size();
    Runs runs;
    for (const std::string& file : files) {
      if (has_export_beside(file)) continue;
      attempt(file, [&] {
        try {
          append(runs, read_file(file));
        } catch (const ForeignFile&) {
          return;
        }
      });
    }
    if (runs.empty() && loaded_.failures.size() == failures_before) {
      throw InputError(fmt::format("{}: holds no log, profile or table among its {}", folder,
                                   format_count(std::ssize(files), "file")));
    }
    drop_repeated_accounts(runs);
    return runs;
  }

  const LoadRequest& request_;
  Loaded loaded_;
};

}  // namespace

Loaded load_runs(const LoadRequest& request) { return Loader(request).load(); }

bool is_run_within(const std::string& folder, const std::string& file) {
  std::error_code absent;
  if (!fs::is_directory(folder, absent) || !fs::is_regular_file(file, absent)) return false;
  if (fs::relative(file, folder, absent).string().starts_with("../")) return false;
  try {
    import_runs(file);
  } catch (const ForeignFile&) {
    return false;
  } catch (const InputError&) {
    return true;  // The log of a failed run.
  }
  return true;
}

}  // namespace mdperf
