#include "engine/copy/manifest.h"

#include <format>

#include "base/error.h"
#include "base/text.h"
#include "engine/copy/json_cells.h"
#include "engine/text_form.h"

namespace frazil::engine {
namespace {

constexpr idx_t kMaxManifestBytes = 64 << 20;

Error not_a_manifest(const std::string& why = "") {
  return {ErrorKind::BadCopyData, "it is not a manifest" + why,
          R"(A manifest is JSON in UTF-8: {"entries": [{"url": "s3://bucket/file", "mandatory": true}]})"};
}

Cell read_manifest(duckdb::FileSystem& files, const std::string& path, CellStore& store) {
  if (!files.FileExists(path)) throw Error(ErrorKind::FileNotFound, "it does not exist");
  const auto file = files.OpenFile(path, duckdb::FileFlags::FILE_FLAGS_READ);
  if (file->GetFileSize() > kMaxManifestBytes) {
    throw Error(ErrorKind::LimitExceeded, std::format("it is larger than {} MB", kMaxManifestBytes >> 20));
  }
  std::string text(file->GetFileSize(), '\0');
  file->Read(text.data(), text.size(), 0);
  try {
    return parse_json(text, store);
  } catch (const Error&) {
    // The parser's own message would quote the file.
    throw not_a_manifest(": it is not valid JSON");
  }
}

Cell member_of(const Cell& object, std::string_view key) {
  for (std::size_t i = 0; object.kind == Cell::Kind::Object && i < object.items.size(); i += 2) {
    if (equals_ignoring_case(object.items[i].text, key)) return object.items[i + 1];
  }
  return {};
}

const char* redshift_type_name(SqlType type) {
  using enum SqlType;
  // clang-format off
  switch (type) {
    case Boolean:     return "boolean";
    case SmallInt:    return "smallint";
    case Integer:     return "integer";
    case BigInt:      return "bigint";
    case Numeric:     return "numeric";
    case Real:        return "real";
    case Double:      return "double precision";
    case Varbyte:     return "binary varying";
    case Date:        return "date";
    case Time:        return "time without time zone";
    case Timestamp:
    case TimestampNs: return "timestamp without time zone";
    case TimestampTz: return "timestamp with time zone";
    case Interval:    return "interval";
    case Json:        return "super";
    default:          return "character varying";
  }
  // clang-format on
}

std::string json_string(std::string_view text) {
  std::string quoted;
  append_json_string(quoted, text);
  return quoted;
}

std::string meta_of(const UnloadedFile& file, bool is_verbose) {
  const std::string records = is_verbose ? std::format(R"(, "record_count": {})", file.records) : "";
  return std::format(R"("meta": {{"content_length": {}{}}})", file.bytes, records);
}

std::string entries_of(const std::vector<UnloadedFile>& files, bool is_verbose) {
  std::string lines;
  for (const UnloadedFile& file : files) {
    lines += lines.empty() ? "\n    " : ",\n    ";
    lines += std::format(R"({{"url": {}, {}}})", json_string(file.path), meta_of(file, is_verbose));
  }
  return "\"entries\": [" + lines + "\n  ]";
}

std::string schema_of(const std::vector<Column>& columns) {
  std::string lines;
  for (const Column& column : columns) {
    const std::string size =
        column.precision > 0 ? std::format(R"(, "precision": {}, "scale": {})", column.precision, column.scale) : "";
    lines += lines.empty() ? "\n    " : ",\n    ";
    lines += std::format(R"({{"name": {}, "type": {{"base": "{}"{}}}}})", json_string(column.name),
                         redshift_type_name(column.type), size);
  }
  return R"("schema": {"elements": [)" + lines + "\n  ]}";
}

}  // namespace

std::vector<std::string> manifest_entries(duckdb::FileSystem& files, const std::string& path) try {
  CellStore store;
  const Cell entries = member_of(read_manifest(files, path, store), "entries");
  if (entries.kind != Cell::Kind::Array) throw not_a_manifest();
  std::vector<std::string> paths;
  for (const Cell& entry : entries.items) {
    const Cell url = member_of(entry, "url");
    const Cell mandatory = member_of(entry, "mandatory");
    if (url.kind != Cell::Kind::Text) throw not_a_manifest();
    if (mandatory.has_value() && mandatory.text != "true" && mandatory.text != "false") throw not_a_manifest();
    if (files.FileExists(std::string(url.text))) {
      paths.emplace_back(url.text);
    } else if (mandatory.text == "true") {
      throw Error(ErrorKind::FileNotFound, std::format("the mandatory file '{}' does not exist", url.text));
    }
  }
  if (paths.empty() && !entries.items.empty()) throw Error(ErrorKind::FileNotFound, "it lists no file that exists");
  return paths;
} catch (const Error& error) {
  throw error.in(std::format("manifest '{}'", path));
}

std::string manifest_text(const std::vector<UnloadedFile>& files) {
  return "{\n  " + entries_of(files, false) + "\n}\n";
}

std::string verbose_manifest_text(const std::vector<UnloadedFile>& files, const std::vector<Column>& columns) {
  UnloadedFile all;
  for (const UnloadedFile& file : files) {
    all.records += file.records;
    all.bytes += file.bytes;
  }
  return std::format("{{\n  {},\n  {},\n  {},\n  {}\n}}\n", entries_of(files, true), schema_of(columns),
                     meta_of(all, true), R"("author": {"name": "Frazil", "version": "1.0.0"})");
}

}  // namespace frazil::engine
