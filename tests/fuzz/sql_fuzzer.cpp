// Scripts: how they are cut into statements, the parser, and the respelling of queries for the executor. Nothing is
// run.

#include <algorithm>

#include "base/overloaded.h"
#include "fuzzer.h"
#include "sql/session.h"
#include "sql/splitter.h"
#include "sql/syntax/spelling.h"
#include "sql/syntax/statement.h"

namespace frazil::fuzz {
namespace {

using namespace sql;

std::vector<std::string> split(std::string_view script, std::size_t piece_size, Backslash backslash) noexcept {
  Splitter splitter;
  std::vector<std::string> statements;
  for (std::size_t offset = 0; !splitter.is_closed(); offset += piece_size) {
    if (offset < script.size()) {
      splitter.append(script.substr(offset, piece_size));
    } else {
      splitter.close();
    }
    while (const std::optional statement = splitter.next(backslash)) statements.push_back(statement->text);
  }
  return statements;
}

// Respelling must not open a quote or a comment, or end the statement: the executor would run other SQL than was
// parsed, and allowed, here.
void check_respelled(const EngineSql& sql, std::string_view written) noexcept {
  for (std::size_t offset = 0; offset < sql.text.size();) {
    const Extent token = scan(sql.text, offset);
    const char first = sql.text[offset];
    expect(token.closed && first != ';' && (token.kind != TokenKind::Space || first == ' ' || first == '\n'));
    offset = token.end;
  }
  const Error error(ErrorKind::Syntax, "");
  expect(sql.offsets.place(error.at(sql.text.size())).position() <= written.size());
}

// SHOW TABLE gives what makes the same table again.
void check_spelled(const iceberg::Field& column) noexcept {
  const auto again = parse("CREATE TABLE t (" + spell_name(column.name) + " " + spell_type(column.type) + ")");
  const iceberg::Field& read = std::get<CreateTable>(again.at(0)->body).columns.at(0).field;
  expect(read.name == column.name && read.type == column.type);
}

void check_statement(const Statement& statement, std::string_view written) {
  std::visit(Overloaded{[&](const EngineStatement& query) { check_respelled(query.sql, written); },
                        [&](const CreateTable& create) {
                          if (create.query) check_respelled(*create.query, written);
                          for (const ColumnDefinition& column : create.columns) check_spelled(column.field);
                        },
                        [](const auto&) {}},
             statement.body);
}

// The whole of a script, or the blocks of SQL in a page of the manual.
std::string sql_in(const std::filesystem::path& path) {
  if (path.extension() != ".md") return path.extension() == ".sql" ? read_file(path) : "";
  const std::string page = read_file(path);
  const std::string_view opening = "```sql";
  std::string sql;
  for (std::size_t at = 0; (at = page.find(opening, at)) != std::string::npos;) {
    at += opening.size();
    sql += page.substr(at, page.find("```", at) - at) + "\n;";
  }
  return sql;
}

}  // namespace

void run(Input& in) {
  const Backslash backslash = in.choice(2) == 0 ? Backslash::Plain : Backslash::Escape;
  const unsigned piece_size = in.choice(16) + 1;
  const std::string_view text = in.rest();
  expect(split(text, piece_size, backslash) == split(text, text.size(), backslash));
  try {
    for (const auto& statement : parse(text, backslash)) check_statement(*statement, text);
  } catch (const Error& error) {
    expect(error.position() <= text.size());
    throw;
  }
}

std::vector<std::string> seeds() {
  std::vector<std::string> seeds;
  for (const char* folder : {"tests/sql", "tests/fuzz/seeds", "docs"}) {
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      const std::string script = sql_in(file.path());
      for (const std::string& statement : split(script, script.size(), Backslash::Plain)) {
        seeds.push_back(input_of({0, 7}, {statement}));
      }
    }
  }
  return seeds;
}

}  // namespace frazil::fuzz
