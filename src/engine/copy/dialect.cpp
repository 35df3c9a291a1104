#include "engine/copy/dialect.h"

#include <string_view>

#include "base/error.h"
#include "base/text.h"

namespace frazil::engine {
namespace {

char single_character(const std::optional<std::string>& option, const std::string& name, char otherwise) {
  if (!option) return otherwise;
  if (option->size() != 1 || *option == "\n" || *option == "\r") {
    throw Error(ErrorKind::InvalidArgument, "COPY " + name + " must be a single one-byte character, not a line break");
  }
  return option->front();
}

}  // namespace

Dialect dialect_of(const CopyOptions& options) {
  const CopyFormat format = options.format.value_or(CopyFormat::Text);
  const bool is_csv = format == CopyFormat::Csv;
  const bool is_text = format == CopyFormat::Text;
  if ((options.backslashes || options.quoted) && format != CopyFormat::Delimited) {
    throw Error(ErrorKind::InvalidArgument, "ESCAPE, ADDQUOTES and REMOVEQUOTES are for delimited text only",
                "Leave out the format. CSV has quotes of its own.");
  }
  const char quote = single_character(options.quote, "quote", '"');
  Dialect dialect{.format = format,
                  .delimiter = single_character(options.delimiter, "delimiter",
                                                is_csv    ? ','
                                                : is_text ? '\t'
                                                          : '|'),
                  .quote = quote,
                  .escape = single_character(options.escape, "escape", quote),
                  .null_text = options.null_text.value_or(is_csv && !options.has_role ? "" : "\\N"),
                  .backslashes = is_text || options.backslashes,
                  .quoted = options.quoted};
  const std::string_view reserved = is_text ? "\\.bfnrtvx01234567" : is_csv ? std::string_view(&quote, 1) : "\\\"'";
  if (reserved.contains(dialect.delimiter) || dialect.null_text.contains(dialect.delimiter)) {
    throw Error(ErrorKind::InvalidArgument, "COPY delimiter cannot be a character that quotes, escapes or is in NULL");
  }
  return dialect;
}

CopyOptions options_for_file(CopyOptions options, const std::string& path) {
  std::string name = to_lower(path);
  if (name.ends_with(".gz") || name.ends_with(".zst") || name.ends_with(".zstd")) {
    if (!options.compression)
      options.compression = name.ends_with(".gz") ? CopyCompression::Gzip : CopyCompression::Zstd;
    name.resize(name.rfind('.'));
  }
  if (!options.format) {
    const bool is_csv = !options.as_in_redshift || name.ends_with(".csv") || name.ends_with(".tsv");
    options.format = is_csv ? CopyFormat::Csv : CopyFormat::Delimited;
    if (name.ends_with(".json") || name.ends_with(".jsonl") || name.ends_with(".ndjson")) {
      options.format = CopyFormat::Json;
    }
    if (name.ends_with(".parquet") || name.ends_with(".pq")) options.format = CopyFormat::Parquet;
  }
  if (!options.delimiter && (name.ends_with(".tsv") || name.ends_with(".tab"))) options.delimiter = "\t";
  return options;
}

}  // namespace frazil::engine
