#include "importers/nsight/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <cctype>

#include "core/error.hpp"
#include "core/text.hpp"

namespace mdperf::importers::nsight {
namespace {

[[noreturn]] void fail(sqlite3* connection) {
  const std::string cause = printable(sqlite3_errmsg(connection));
  const int code = sqlite3_errcode(connection);
  if (code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_CANTOPEN) {
    throw InputError(
        fmt::format("cannot be read ({:.200}); it must be a plain file, and TMPDIR needs about as "
                    "much room as it takes",
                    cause));
  }
  throw InputError(
      fmt::format("is a damaged or compressed SQLite file ({:.200}); unpack it, or export it again "
                  "with: nsys export --type sqlite REPORT.nsys-rep",
                  cause));
}

std::string uri_of(const std::filesystem::path& path) {
  std::string uri = "file:";
  for (const unsigned char c : std::filesystem::absolute(path).string()) {
    uri += std::isalnum(c) != 0 ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02x}", c);
  }
  return uri + "?immutable=1";
}

}  // namespace

Query::Query(sqlite3* connection, const std::string& sql) : statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection, sql.c_str(), -1, &statement, nullptr) != SQLITE_OK)
    fail(connection);
  statement_.reset(statement);
}

Query& Query::with(std::initializer_list<std::int64_t> values) {
  sqlite3_reset(statement_.get());
  int index = 0;
  for (const std::int64_t value : values) sqlite3_bind_int64(statement_.get(), ++index, value);
  return *this;
}

bool Query::advance() {
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) fail(sqlite3_db_handle(statement_.get()));
  return status == SQLITE_ROW;
}

bool Query::is_null(int column) const {
  return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

std::int64_t Query::whole(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

std::string_view Query::text(int column) const {
  const void* const bytes = sqlite3_column_text(statement_.get(), column);
  return bytes == nullptr ? "" : static_cast<const char*>(bytes);
}

Database::Database(const std::filesystem::path& path) : connection_(nullptr, sqlite3_close) {
  sqlite3* connection = nullptr;
  const int status =
      sqlite3_open_v2(uri_of(path).c_str(), &connection,
                      SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection);
  if (status != SQLITE_OK) fail(connection);
  // A negative cache size is in KiB. The first also bounds what a sort holds in memory.
  for (const char* const setting :
       {"trusted_schema = OFF", "cell_size_check = ON", "temp_store = FILE", "cache_size = -16000",
        "temp.cache_size = -16000", "temp.journal_mode = OFF"}) {
    execute(fmt::format("PRAGMA {}", setting));
  }
  execute("BEGIN");
}

bool Database::has(std::string_view table, std::initializer_list<std::string_view> columns) const {
  return std::ranges::all_of(columns, [&](std::string_view name) {
    // A view could be any query, and never end.
    return query(fmt::format("SELECT 1 FROM sqlite_master m, pragma_table_info('{0}') c "
                             "WHERE m.type = 'table' AND m.name = '{0}' AND c.name = '{1}'",
                             table, name))
        .advance();
  });
}

std::string_view Database::column(std::string_view table,
                                  std::initializer_list<std::string_view> choices) const {
  const auto* const found =
      std::ranges::find_if(choices, [&](std::string_view name) { return has(table, {name}); });
  return found == choices.end() ? "NULL" : *found;
}

}  // namespace mdperf::importers::nsight
