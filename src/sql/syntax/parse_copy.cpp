#include <array>
#include <utility>

#include "base/number_text.h"
#include "base/text.h"
#include "sql/syntax/grammar.h"
#include "sql/syntax/spelling.h"

namespace frazil::sql {
namespace {

using engine::CopyCompression;
using engine::CopyFormat;
using engine::CopyOptions;

template <typename Value>
void set_once(const Cursor& option, std::optional<Value>& slot, Value value) {
  if (slot) {
    throw option.error(ErrorKind::Syntax,
                       "COPY option " + to_upper(option.peek().value) + " repeats or contradicts an earlier one");
  }
  slot = std::move(value);
}

// A value that may be written with quotes or without.
std::string parse_word(Cursor& in) { return in.peek().kind == TokenKind::String ? to_lower(in.string()) : in.name(); }

CopyFormat parse_format(Cursor& in, CopyOptions& options) {
  const Cursor start = in;
  const std::string name = parse_word(in);
  if (name == "csv") return CopyFormat::Csv;
  if (name == "text") return CopyFormat::Text;
  if (name == "parquet") return CopyFormat::Parquet;
  if (name != "json") throw start.unsupported("COPY format " + name, "Use csv, text, json or parquet.");
  if (!in.accept("as") && in.peek().kind != TokenKind::String) return CopyFormat::Json;
  const std::string mapping = to_lower(in.string());
  options.json_auto = mapping == "auto" || mapping == "auto ignorecase";
  if (!options.json_auto) {
    throw start.unsupported(mapping == "noshred" ? "JSON 'noshred'" : "a JSONPaths file",
                            "Use JSON 'auto', which matches keys to columns by name.");
  }
  return CopyFormat::Json;
}

CopyCompression parse_compression(Cursor& in) {
  const Cursor start = in;
  const std::string name = parse_word(in);
  if (name == "gzip") return CopyCompression::Gzip;
  if (name == "zstd") return CopyCompression::Zstd;
  throw start.unsupported("COPY compression " + name, "Use gzip or zstd.");
}

int parse_header(Cursor& in) {
  if (in.peek().kind == TokenKind::Number) return in.integer();
  const Cursor start = in;
  if (in.peek().kind != TokenKind::String && !in.peek().is_any({"true", "on", "match", "false", "off"})) return 1;
  const std::string value = parse_word(in);
  if (value == "false" || value == "off") return 0;
  if (value == "true" || value == "on" || value == "match") return 1;
  throw start.unexpected("TRUE or FALSE");
}

// A backslash escapes in Redshift's strings, so its scripts write a tab as '\t', a control character as '\001', and
// \N as '\\N'.
std::string as_redshift_means(std::string value) {
  if (value.starts_with(R"(\\)") && value.size() > 2) value.erase(0, 1);
  if (value == R"(\t)") return "\t";
  if (!value.starts_with('\\') || value.size() < 2 || value.size() > 4) return value;
  const bool is_octal = value.find_first_not_of("01234567", 1) == std::string::npos;
  return is_octal ? std::string{static_cast<char>(std::stoi(value.substr(1), nullptr, 8))} : value;
}

bool accept_text_option(Cursor& in, CopyOptions& options) {
  using Member = std::optional<std::string> CopyOptions::*;
  constexpr auto kOptions = std::to_array<std::pair<std::string_view, Member>>({
      {"delimiter", &CopyOptions::delimiter},
      {"quote", &CopyOptions::quote},
      {"escape", &CopyOptions::escape},
      {"null", &CopyOptions::null_text},
      {"dateformat", &CopyOptions::date_format},
      {"timeformat", &CopyOptions::timestamp_format},
      {"timestampformat", &CopyOptions::timestamp_format},
      {"encoding", &CopyOptions::encoding},
  });
  const Cursor option = in;
  for (const auto& [name, member] : kOptions) {
    const bool is_bare_escape = in.at("escape") && in.peek(1).kind != TokenKind::String && !in.peek(1).is("as");
    if (is_bare_escape || !in.accept(name)) continue;
    in.accept("as");
    std::string value = name == "encoding" && in.peek().is_name() ? in.name() : in.string();
    if (name == "delimiter" || name == "null") value = as_redshift_means(std::move(value));
    set_once(option, options.*member, std::move(value));
    return true;
  }
  return false;
}

bool accept_flag(Cursor& in, CopyOptions& options) {
  constexpr auto kFlags = std::to_array<std::pair<std::string_view, bool CopyOptions::*>>({
      {"escape", &CopyOptions::backslashes},
      {"removequotes", &CopyOptions::quoted},
      {"addquotes", &CopyOptions::quoted},
      {"manifest", &CopyOptions::manifest},
      {"emptyasnull", &CopyOptions::empty_as_null},
      {"blanksasnull", &CopyOptions::blanks_as_null},
      {"trimblanks", &CopyOptions::trim_blanks},
      {"fillrecord", &CopyOptions::fill_record},
      {"ignoreblanklines", &CopyOptions::ignore_blank_lines},
      {"roundec", &CopyOptions::round_decimals},
  });
  for (const auto& [name, member] : kFlags) {
    if (in.accept(name)) return options.*member = true;
  }
  return false;
}

// The older way to name a role, which holds no secret.
bool at_role_credentials(Cursor in) {
  if (!in.accept_any({"credentials as", "credentials"}) || in.peek().kind != TokenKind::String) return false;
  const std::string text = in.string();
  return text.starts_with("aws_iam_role=") && !text.contains(';');
}

// Those that tune Redshift itself, ask for what Frazil does anyway, or excuse a value that still fails the load.
bool accept_idle_option(Cursor& in, CopyOptions& options, Ignored& ignored) {
  const bool is_role = in.at("iam_role") || at_role_credentials(in);
  if (!is_role && !in.peek().is_any({"region", "compupdate", "statupdate", "comprows", "maxerror", "truncatecolumns",
                                     "explicit_ids", "serializetojson", "acceptinvchars", "acceptanydate"})) {
    return false;
  }
  const Cursor option = in;
  options.has_role |= is_role;
  options.as_in_redshift |= is_role;
  ignored.push_back(to_upper(in.next().value));
  in.accept("as");
  if (option.at("maxerror") && in.integer() > 1)
    throw option.unsupported("MAXERROR above 1", "COPY never skips a row.");
  if (option.at("comprows")) in.integer();
  if (in.peek().kind == TokenKind::String || in.peek().is_any({"default", "on", "off", "true", "false", "preset"}))
    in.next();
  return true;
}

std::optional<std::string> parse_path(Cursor& in, std::string_view stream) {
  if (in.accept(stream)) return std::nullopt;
  if (in.at("program")) throw in.unsupported("COPY with PROGRAM");
  if (in.peek().kind != TokenKind::String) throw in.unexpected("a path in single quotes, or " + to_upper(stream));
  return in.string();
}

void parse_option(Cursor& in, CopyOptions& options, Ignored& ignored) {
  const Cursor option = in;
  if (accept_text_option(in, options) || accept_flag(in, options) || accept_idle_option(in, options, ignored)) return;
  if (in.accept_any({"format as", "format"}) || in.peek().is_any({"csv", "text", "json", "parquet", "binary"})) {
    set_once(option, options.format, parse_format(in, options));
  } else if (in.accept("compression") || in.peek().is_any({"gzip", "zstd"})) {
    set_once(option, options.compression, parse_compression(in));
  } else if (in.accept("header")) {
    set_once(option, options.header_lines, parse_header(in));
  } else if (in.accept_any({"ignoreheader as", "ignoreheader"})) {
    set_once(option, options.header_lines, in.integer());
  } else if (in.peek().is_any({"credentials", "access_key_id", "secret_access_key", "session_token"})) {
    throw in.unsupported(to_upper(in.peek().value),
                         "Frazil uses its own AWS credentials. Write IAM_ROLE default instead.");
  } else if (in.peek().is_name()) {
    throw in.unsupported("COPY option " + to_upper(in.peek().value));
  } else {
    throw in.unexpected("a COPY option");
  }
}

// PostgreSQL's list in parentheses, or the bare options of Redshift and of older PostgreSQL.
CopyOptions parse_options(Cursor& in, Ignored& ignored) {
  CopyOptions options;
  in.accept("with");
  if (in.accept("(")) {
    do {
      parse_option(in, options, ignored);
    } while (in.accept(","));
    in.expect(")");
  } else {
    while (!in.at_end()) parse_option(in, options, ignored);
  }
  if (!options.format && (options.backslashes || options.quoted)) options.format = CopyFormat::Delimited;
  return options;
}

std::int64_t parse_file_size(Cursor& in) {
  in.accept("as");
  const Cursor start = in;
  const auto size = in.peek().kind == TokenKind::Number ? parse_number<double>(in.next().value) : std::nullopt;
  const double megabytes = size.value_or(0) * (in.at("gb") ? 1024 : 1);
  in.accept_any({"mb", "gb"});
  if (megabytes < 1 || megabytes > 1 << 20) throw start.unexpected("a size from 1 MB to 1024 GB");
  return static_cast<std::int64_t>(megabytes * (1 << 20));
}

bool accept_layout_option(Cursor& in, engine::UnloadLayout& layout, Ignored& ignored) {
  const Cursor option = in;
  if (in.accept("partition by")) {
    layout.partition_columns = in.names_in_parentheses();
    layout.includes_partition_columns = in.accept("include");
  } else if (in.accept("maxfilesize")) {
    set_once(option, layout.max_file_bytes, parse_file_size(in));
  } else if (in.accept("rowgroupsize")) {
    parse_file_size(in);
    ignored.emplace_back("ROWGROUPSIZE");
  } else if (in.accept("extension")) {
    const std::string name = in.string();
    if (name.contains('/')) throw option.error(ErrorKind::InvalidArgument, "an EXTENSION cannot hold a slash");
    set_once(option, layout.extension, name.substr(name.starts_with('.') ? 1 : 0));
  } else if (in.accept("parallel")) {
    layout.is_serial = in.accept_any({"off", "false"});
    if (!layout.is_serial) in.accept_any({"on", "true"});
  } else {
    layout.overwrites |= in.accept("allowoverwrite");
    layout.cleans |= in.accept("cleanpath");
    layout.verbose_manifest |= in.accept("verbose");
  }
  return in.index() > option.index();
}

// An error within the string points at the string.
EngineSql parse_quoted_query(Cursor& in) {
  const std::size_t offset = in.peek().offset;
  const Backslash backslash = in.peek().backslash;
  const std::string text = in.string();
  try {
    const std::vector<std::vector<Token>> statements = tokenize(text, backslash);
    if (statements.size() != 1) throw Error(ErrorKind::Syntax, "UNLOAD takes one query");
    Cursor inner(text, statements.front());
    EngineSql query = parse_query(inner);
    inner.expect_end();
    return query;
  } catch (const Error& error) {
    throw error.at(offset);
  }
}

}  // namespace

Statement::Body parse_copy(Cursor& in, Ignored& ignored) {
  EngineSql query;
  if (in.accept("(")) {
    query = parse_query(in);
    in.expect(")");
    in.expect("to");
  } else {
    const Name table = parse_table_name(in);
    const std::vector<std::string> columns = in.at("(") ? in.names_in_parentheses() : std::vector<std::string>{};
    if (in.accept("from")) {
      return CopyIn{
          .table = table, .columns = columns, .path = parse_path(in, "stdin"), .options = parse_options(in, ignored)};
    }
    if (!in.accept("to")) throw in.unexpected("FROM or TO");
    query.text = select_sql(table, columns);
  }
  return CopyOut{.query = std::move(query), .path = parse_path(in, "stdout"), .options = parse_options(in, ignored)};
}

CopyOut parse_unload(Cursor& in, Ignored& ignored) {
  in.expect("(");
  CopyOut unload{.query = parse_quoted_query(in)};
  in.expect(") to");
  unload.path = in.string();
  CopyOptions& options = unload.options;
  engine::UnloadLayout layout;
  while (!in.at_end()) {
    if (!accept_layout_option(in, layout, ignored)) parse_option(in, options, ignored);
  }
  if (layout.verbose_manifest && !options.manifest) throw in.unexpected("MANIFEST, to go with VERBOSE");
  options.layout = std::move(layout);
  options.format = options.format.value_or(CopyFormat::Delimited);
  options.header_lines = options.header_lines.value_or(0);
  options.null_text = options.null_text.value_or("");
  return unload;
}

}  // namespace frazil::sql
