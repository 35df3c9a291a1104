#include "base/text.h"
#include "engine/catalog_guard.h"
#include "engine/connection.h"
#include "engine/copy/dialect.h"
#include "engine/copy/row_format.h"
#include "engine/errors.h"
#include "engine/s3_file_system.h"

namespace frazil::engine {
namespace {

using duckdb::FileCompressionType;

// A file that takes its name only when it is whole, so that a failed export leaves what was there.
class Draft {
 public:
  Draft(duckdb::FileSystem& files, std::string destination)
      : files_(files), destination_(std::move(destination)), path_(draft_name(destination_)) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    try {
      files_.TryRemoveFile(path_);
    } catch (const std::exception&) {
      return;  // the export's own error says more
    }
  }

  const std::string& path() const { return path_; }
  void publish() { files_.MoveFile(path_, destination_); }

 private:
  duckdb::FileSystem& files_;
  std::string destination_;
  std::string path_;
};

// Variants go as JSON text, as Redshift's do, since other readers reject those that DuckDB encodes.
std::string with_variants_as_json(Connection& connection, const std::string& subquery) {
  std::string replaced;
  for (const Column& column : connection.describe({subquery}).columns) {
    const std::string name = quote_name(column.name);
    const std::string is_variant = std::format("typeof((SELECT {} FROM {} LIMIT 0)) = 'VARIANT'", name, subquery);
    if (column.type == SqlType::Json && std::get<bool>(connection.evaluate(is_variant, {iceberg::TypeId::Boolean}))) {
      replaced += std::format("{0}{1}::json AS {1}", replaced.empty() ? "" : ", ", name);
    }
  }
  return replaced.empty() ? subquery : std::format("(SELECT * REPLACE ({}) FROM {})", replaced, subquery);
}

// The query is on lines of its own in case it ends in a comment.
std::int64_t write_parquet(Connection& connection, const CopyTo& copy, const std::string& path) {
  const char* codec = copy.options.compression == CopyCompression::Gzip ? "gzip" : "zstd";
  if (copy.options.layout && !copy.options.compression) codec = "snappy";  // as Redshift's readers expect
  const std::string query = with_variants_as_json(connection, "(\n" + copy.query + "\n)");
  return connection.execute(
      {std::format("COPY {} TO {} (FORMAT parquet, COMPRESSION {})", query, quote_literal(path), codec)});
}

// DuckDB's own CSV and JSON would not read back the same: they round decimals and spell nested values their own way.
std::int64_t write_lines(Connection& connection, const CopyTo& copy, CopyOptions options, const std::string& path) {
  auto flags = duckdb::FileFlags::FILE_FLAGS_WRITE | duckdb::FileFlags::FILE_FLAGS_FILE_CREATE_NEW;
  if (const auto compression = std::exchange(options.compression, std::nullopt)) {
    flags.SetCompression(compression == CopyCompression::Gzip ? FileCompressionType::GZIP : FileCompressionType::ZSTD);
  }
  const std::unique_ptr<Result> rows = connection.query({copy.query});
  const RowFormat format(rows->columns(), options);
  const auto file = duckdb::FileSystem::GetFileSystem(connection.context()).OpenFile(path, flags);
  std::string text;
  if (options.header_lines.value_or(options.format == CopyFormat::Csv ? 1 : 0) > 0) format.append_header(text);
  std::int64_t count = 0;
  while (const std::optional<Batch> batch = rows->next()) {
    for (std::size_t row = 0; row < batch->rows; ++row, ++count) format.append_row(text, *batch, row);
    file->Write(text.data(), text.size());
    text.clear();
  }
  file->Write(text.data(), text.size());
  file->Close();
  return count;
}

}  // namespace

std::int64_t copy_to(Connection& connection, const CopyTo& copy) {
  const CopyOptions options = options_for_file(copy.options, copy.path);
  return calling_duckdb([&] {
    refuse_catalog_file(copy.path);
    Draft draft(duckdb::FileSystem::GetFileSystem(connection.context()), copy.path);
    const std::int64_t rows = options.format == CopyFormat::Parquet
                                  ? write_parquet(connection, copy, draft.path())
                                  : write_lines(connection, copy, options, draft.path());
    draft.publish();
    return rows;
  });
}

}  // namespace frazil::engine
