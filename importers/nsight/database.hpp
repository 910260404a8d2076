/// An SQLite file that is only read, and whose tables and columns differ from version to version.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace mdperf::importers::nsight {

/// Throws InputError if the file proves to be damaged.
class Query {
 public:
  Query(sqlite3* connection, const std::string& sql);

  /// Starts afresh, with these values for the parameters.
  Query& with(std::initializer_list<std::int64_t> values);
  /// Moves to the next row; false at the end.
  bool advance();

  [[nodiscard]] bool is_null(int column) const;
  /// 0 for a null.
  [[nodiscard]] std::int64_t whole(int column) const;
  /// Valid until `advance`.
  [[nodiscard]] std::string_view text(int column) const;

 private:
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

class Database {
 public:
  /// Writes nothing beside the file. What does not fit its caches goes to temporary files.
  explicit Database(const std::filesystem::path& path);

  [[nodiscard]] Query query(const std::string& sql) const { return {connection_.get(), sql}; }
  void execute(const std::string& sql) const { query(sql).advance(); }

  /// Whether there is such a table, with all of these columns.
  [[nodiscard]] bool has(std::string_view table,
                         std::initializer_list<std::string_view> columns) const;

  /// For use in a query: the first of these columns that the table has, or else NULL.
  [[nodiscard]] std::string_view column(std::string_view table,
                                        std::initializer_list<std::string_view> choices) const;

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace mdperf::importers::nsight
