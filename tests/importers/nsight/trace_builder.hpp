#pragma once

#include <fmt/format.h>
#include <sqlite3.h>

#include <cstdint>
#include <string>

#include "tests/importers/nsight/checks.hpp"

namespace mdperf::testing {

/// An export with the columns that every version of nsys has. Times are in microseconds.
class TraceBuilder {
 public:
  /// Later events are this thread's.
  void on(std::int64_t process, std::int64_t thread = 1) {
    thread_ = (((1 << 24) + process) << 24) + thread;
  }

  void range(std::string_view name, int start, int end, int type = 59) {
    run(fmt::format("INSERT INTO NVTX_EVENTS VALUES ({}e3, {}, {}, NULL, {}, {})", start,
                    end < 0 ? "NULL" : fmt::format("{}e3", end), type, id_of(name), thread_));
  }
  /// The device's work that follows is this call's.
  void call(std::string_view name, int start, int end) {
    run(fmt::format("INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES ({}e3, {}e3, {}, {}, {})",
                    start, end, thread_, ++correlation_, id_of(name)));
  }
  void kernel(std::string_view name, int start, int end) {
    work("KERNEL", start, end, fmt::format(", {}", id_of(name)));
  }
  void copy(int kind, int bytes, int start, int end) {
    work("MEMCPY", start, end, fmt::format(", {}, {}", kind, bytes));
  }
  void work(std::string_view table, int start, int end, std::string_view more = "") {
    run(fmt::format("INSERT INTO CUPTI_ACTIVITY_KIND_{} VALUES ({}e3, {}e3, 0, {}, {}{})", table,
                    start, end, correlation_, thread_ >> 24 << 24, more));
  }
  void mpi(std::string_view name, int bytes, int start, int end) {
    run(fmt::format("INSERT INTO MPI_P2P_EVENTS VALUES ({}e3, {}e3, {}, {}, {})", start, end,
                    thread_, id_of(name), bytes));
  }
  void restart_correlations() { correlation_ = 0; }
  void run(const std::string& sql) { script_ += sql + ";\n"; }

  [[nodiscard]] std::string write(const ScratchFolder& folder) const {
    std::string path = folder.path("a trace?#1.sqlite");
    sqlite3* database = nullptr;
    sqlite3_open(path.c_str(), &database);
    const std::string script = "PRAGMA synchronous = OFF; BEGIN;" + script_ + "COMMIT";
    EXPECT_EQ(sqlite3_exec(database, script.c_str(), nullptr, nullptr, nullptr), SQLITE_OK)
        << sqlite3_errmsg(database);
    sqlite3_close(database);
    return path;
  }
  [[nodiscard]] Profile read() const { return read_run(write(ScratchFolder())); }

 private:
  int id_of(std::string_view name) {
    run(fmt::format("INSERT INTO StringIds VALUES ({}, '{}')", ++strings_, name));
    return strings_;
  }

  std::string script_ = fmt::format(
      "CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT);"
      "CREATE TABLE NVTX_EVENTS "
      "(start INT, end INT, eventType INT, text TEXT, textId INT, globalTid INT);"
      "CREATE TABLE MPI_P2P_EVENTS (start INT, end INT, globalTid INT, textId INT, size INT);"
      "CREATE TABLE {0}RUNTIME (start INT, end INT, globalTid INT, correlationId INT, nameId INT);"
      "CREATE TABLE {0}KERNEL ({1}, demangledName INT); CREATE TABLE {0}GRAPH_TRACE ({1});"
      "CREATE TABLE {0}MEMCPY ({1}, copyKind INT, bytes INT); "
      "CREATE TABLE {0}MEMSET ({1}, bytes INT);",
      "CUPTI_ACTIVITY_KIND_", "start INT, end INT, deviceId INT, correlationId INT, globalPid INT");
  std::int64_t thread_ = (((std::int64_t{1} << 24) + 1) << 24) + 1;
  int strings_ = 0;
  int correlation_ = 0;
};

}  // namespace mdperf::testing
