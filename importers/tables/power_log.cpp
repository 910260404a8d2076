#include "importers/tables/power_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/text.hpp"
#include "core/units.hpp"
#include "importers/fields.hpp"
#include "importers/tables/columns.hpp"
#include "importers/tables/power_fields.hpp"
#include "importers/tables/power_trace.hpp"

namespace mdperf::importers::tables {
namespace {

constexpr std::size_t longest_row = 4096;

bool is_dmon_header(std::string_view line) {
  return line.starts_with('#') && contains(line, " pwr") && contains(line, "gpu ");
}

/// `separator` is a space for the aligned columns of dmon.
Cells cells_of(std::string_view line, char separator) {
  line = line.substr(0, longest_row);
  if (separator != ' ') return split_cells(line, separator);
  const auto found = words(line.substr(line.starts_with('#') ? 1 : 0));
  return {found.begin(), found.end()};
}

/// How many devices a log interleaves that does not name them: a round is read in a burst.
struct Bursts {
  std::size_t length = 1;
  double pause = 0;  ///< A longer interval than this starts a round.
};

Bursts bursts_in(const std::vector<double>& times) {
  constexpr double quick = 0.25;
  for (std::size_t length = std::min<std::size_t>(16, times.size() / 2); length > 1; --length) {
    for (std::size_t phase = 0; phase < length; ++phase) {
      std::vector<double> pauses;
      std::size_t rounds = 0;
      for (std::size_t next = phase + length; next < times.size(); next += length, ++rounds) {
        const double burst = times[next - 1] - times[next - length];
        const double pause = times[next] - times[next - 1];
        if (pause > 2 * burst && (burst < quick || times.size() > 4 * length))
          pauses.push_back(pause);
      }
      // Half of the rounds also pass for a length that divides the true one, which is tried later.
      if (pauses.empty() || 5 * pauses.size() < 3 * rounds) continue;
      return {length, std::ranges::min(pauses) / 2};
    }
  }
  return {};
}

class PowerReader {
 public:
  explicit PowerReader(LineReader& lines)
      : lines_(lines),
        first_line_(lines.number()),
        separator_(is_dmon_header(lines.line()) ? ' ' : separator_of(lines.line())),
        first_(cells_of(lines.untrimmed(), separator_)) {}

  Profile read() {
    constexpr std::size_t rows_to_study = 512;
    const auto named = fields_of_header(first_);
    std::vector<Cells> head;
    if (!named) head.push_back(first_);
    while (head.size() < rows_to_study && advance(named.has_value())) head.push_back(row_);
    const auto fields = named ? named : fields_of_rows(head);
    if (!fields || head.empty()) fail_at(first_line_, "the power log has no samples");
    fields_ = *fields;
    if (!named && !first_[fields_.power].ends_with('W')) {
      warn(fmt::format("With no header and no units, column {} is taken as the power in watts.",
                       fields_.power + 1));
    }
    if (!fields_.device) count_devices(head);
    for (const Cells& row : head) take(row);
    while (advance(named.has_value())) take(row_);
    return finish();
  }

 private:
  void warn(std::string sentence) { run_.warnings.push_back(std::move(sentence)); }

  /// Moves to the next row that is as wide as the first, and is neither a header nor cut short.
  bool advance(bool has_header) {
    while (lines_.advance()) {
      row_ = cells_of(lines_.untrimmed(), separator_);
      const bool is_blank = std::ranges::all_of(row_, &std::string::empty);
      if (lines_.line().starts_with('#') || is_blank || (has_header && row_ == first_)) continue;
      if (row_.size() == first_.size() && (lines_.is_complete() || ends_harmlessly())) return true;
      ++unread_;
    }
    return false;
  }

  /// Whether the last cell of the file is whole, or one that is not used.
  [[nodiscard]] bool ends_harmlessly() const {
    const auto fields = first_of(fields_of_header(first_), fields_of_rows({&first_, 1}));
    const std::size_t last = row_.size() - 1;
    if (!fields || last == fields->time || last == fields->device) return false;
    return is_printed_power(row_[last]) ||
           (last != fields->power && !is_printed_power(first_[last]));
  }

  [[nodiscard]] std::optional<Timestamp> timestamp(const Cells& row) const {
    if (!fields_.time) return std::nullopt;
    return timestamp_of(fields_.date ? row[*fields_.date] + " " + row[*fields_.time]
                                     : row[*fields_.time]);
  }

  void count_devices(const std::vector<Cells>& head) {
    std::vector<double> times;
    for (const Cells& row : head) {
      if (const auto stamp = timestamp(row)) times.push_back(stamp->seconds);
    }
    bursts_ = bursts_in(times);
    const bool is_clearly_one =
        bursts_.length == 1 && times.size() > 1 &&
        times.back() - times.front() > 0.25 * static_cast<double>(times.size());
    if (is_clearly_one) return;
    warn(
        fmt::format("No column names the GPU, so the rows are taken as those of {}; add index to "
                    "--query-gpu to be sure.",
                    format_count(static_cast<std::int64_t>(bursts_.length), "GPU")));
  }

  /// Seconds since the row before. A clock that jumps back counts as standing still.
  double interval_to(const Timestamp& stamp) {
    constexpr double day = 86400;
    const Timestamp previous = std::exchange(previous_, stamp).value_or(stamp);
    double interval = stamp.seconds - previous.seconds;
    if (stamp.has_date != previous.has_date) interval = std::remainder(interval, day);
    if (!stamp.has_date && interval < -day / 2) interval += day;
    went_back_ |= interval < -1;
    return std::max(interval, 0.0);
  }

  std::size_t device_of(const Cells& row, double interval) {
    if (!fields_.device) {
      if (interval > bursts_.pause) position_ = 0;
      return position_++ % bursts_.length;
    }
    const std::size_t device =
        devices_.emplace(row[*fields_.device], devices_.size()).first->second;
    if (device < PowerTrace::most_devices) return device;
    fail_at(first_line_, fmt::format("the log names over {} GPUs", PowerTrace::most_devices));
  }

  void take(const Cells& row) {
    const auto stamp = timestamp(row);
    if (fields_.time && !stamp) {
      if (unread_++ == 0) first_unread_ = row[*fields_.time];
      return;
    }
    const double interval = stamp ? interval_to(*stamp) : 0;
    const auto watts = reading_of(row[fields_.power]);
    // A row with no reading still has its place in a burst, but does not bring in a new name.
    const std::size_t device = watts || !fields_.device ? device_of(row, interval) : 0;
    time_ += stamp ? interval : device == 0 && watts ? 1 : 0;
    if (watts) {
      trace_.add(time_, device, *watts,
                 fields_.utilisation ? reading_of(row[*fields_.utilisation]) : std::nullopt);
    } else if (unread_++ == 0) {
      first_unread_ = row[fields_.power];
    }
  }

  Profile finish() {
    PowerLog log = trace_.summary();
    if (log.samples == 0) {
      fail_at(first_line_, fmt::format("no row gives both a time and a power; the first has \"{}\"",
                                       printable(first_unread_)));
    }
    if (trace_.span() < 1e-3) {
      fail_at(first_line_, "the power log covers only one moment; let nvidia-smi loop, with -l 1");
    }
    log.has_times = fields_.time.has_value();
    run_.code = unknown_code;
    run_.seconds = trace_.span();
    run_.power_log = log;
    if (unread_ > 0)
      warn(fmt::format("Left out: {} with no reading.", format_count(unread_, "row")));
    if (!log.has_times) {
      warn(
          "The power log has no times, so it gives a mean power but no energy, and its seconds "
          "only count the samples. Add timestamp to --query-gpu, or -o DT to dmon.");
      return run_;
    }
    const auto gap = trace_.gap();
    if (gap)
      warn(fmt::format("The power log has gaps of up to {} s, which straight lines fill.",
                       format_number(*gap)));
    if (went_back_) warn("The power log's clock jumps back; its parts are read one after another.");
    run_.energy = Energy{.joules = trace_.joules(),
                         .gpu_joules = trace_.joules(),
                         .origin = gap || went_back_ ? Origin::estimated : Origin::measured,
                         .source = "nvidia-smi"};
    return run_;
  }

  LineReader& lines_;
  std::int64_t first_line_;
  char separator_;
  Cells first_;
  Cells row_;
  PowerFields fields_;
  Bursts bursts_;
  std::size_t position_ = 0;
  std::map<std::string, std::size_t> devices_;
  std::optional<Timestamp> previous_;
  double time_ = 0;
  bool went_back_ = false;
  std::int64_t unread_ = 0;
  std::string first_unread_;
  PowerTrace trace_;
  Profile run_;
};

}  // namespace

bool is_power_signature(std::string_view line) {
  if (line.size() > longest_row) return false;
  if (is_dmon_header(line)) return fields_of_header(cells_of(line, ' ')).has_value();
  const bool has_watts = line.ends_with(" W") || contains(line, " W,") || contains(line, " W;");
  const std::string_view start = line.substr(line.starts_with('"') ? 1 : 0);
  const bool has_stamp =
      start.size() > 24 && start[4] == '/' && start[13] == ':' && start[19] == '.';
  // A job script names the columns too, after "--query-gpu=".
  const bool has_heading = has_word(line, "draw") && !contains(line, "=");
  if (!has_watts && !has_stamp && !has_heading) return false;
  const Cells cells = split_cells(line, separator_of(line));
  if (has_heading) return fields_of_header(cells).has_value();
  return std::ranges::any_of(cells, [&](const std::string& cell) {
    return is_printed_power(cell) && (has_stamp || cell.ends_with('W'));
  });
}

std::vector<Profile> read_power_log(LineReader& lines) { return {PowerReader(lines).read()}; }

}  // namespace mdperf::importers::tables
