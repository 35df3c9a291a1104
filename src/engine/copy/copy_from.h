#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace frazil::engine {

class Connection;

// Text is PostgreSQL's own: tabs between values, \N for null, and backslash escapes. Delimited is Redshift's
// own: bars between values, and neither quotes nor escapes unless an option asks for them.
enum class CopyFormat : std::uint8_t { Csv, Text, Delimited, Json, Parquet };
enum class CopyCompression : std::uint8_t { Gzip, Zstd };

// Which files an UNLOAD makes.
struct UnloadLayout {
  std::vector<std::string> partition_columns;
  bool includes_partition_columns = false;
  std::optional<std::int64_t> max_file_bytes;
  std::optional<std::string> extension;
  bool is_serial = false;  // PARALLEL OFF, which changes only the names
  bool overwrites = false;
  bool cleans = false;
  bool verbose_manifest = false;
};

// What the statement says of the data. What it leaves out follows from the file's name, or has the usual default.
struct CopyOptions {
  std::optional<CopyFormat> format;
  // How many lines at the top hold no rows: 1 for HEADER, 0 for HEADER false, n for IGNOREHEADER n.
  std::optional<int> header_lines;
  std::optional<std::string> delimiter;
  std::optional<std::string> quote;
  std::optional<std::string> escape;
  std::optional<std::string> null_text;
  // As Redshift spells them, such as 'DD/MM/YYYY HH24:MI:SS', or with strptime's %-codes. Either may be 'auto', and a
  // timestamp's 'epochsecs' or 'epochmillisecs'.
  std::optional<std::string> date_format;
  std::optional<std::string> timestamp_format;
  std::optional<std::string> encoding;  // such as 'UTF8', 'LATIN1' or 'UTF16'
  std::optional<CopyCompression> compression;

  // The rest are Redshift's.
  bool has_role = false;        // so it was written for Redshift, whose rules for values apply
  bool as_in_redshift = false;  // its default format applies: the statement has a role, a prefix or a manifest
  bool json_auto = false;
  bool backslashes = false;  // ESCAPE
  bool quoted = false;       // ADDQUOTES or REMOVEQUOTES
  bool manifest = false;
  bool empty_as_null = false;
  bool blanks_as_null = false;
  bool trim_blanks = false;
  bool fill_record = false;
  bool ignore_blank_lines = false;
  bool round_decimals = false;
  std::optional<UnloadLayout> layout;  // makes an export an UNLOAD
};

// Gives the client's data a piece at a time, and an empty piece at the end. It is called by one thread at a time,
// not always the statement's own. An Error that it throws fails the load.
using CopyInput = std::function<std::string()>;

struct CopyFrom {
  std::string table;                            // as SQL text, each part quoted
  std::vector<std::string> columns;             // plain names; empty for all
  std::variant<std::string, CopyInput> source;  // a path, glob or prefix, or STDIN
  CopyOptions options;
};

// Loads every row or fails, in the connection's open transaction. Returns the number of rows.
std::int64_t copy_from(Connection& connection, const CopyFrom& copy);

struct CopyTo {
  std::string query;  // in the executor's dialect
  std::string path;
  CopyOptions options;
};

// Writes one file, which `copy_from` reads back the same. Returns the number of rows.
std::int64_t copy_to(Connection& connection, const CopyTo& copy);

}  // namespace frazil::engine
