#include <array>
#include <set>
#include <utility>

#include "sql/syntax/grammar.h"

namespace frazil::sql {
namespace {

using Kind = iceberg::Transform::Kind;

Kind parse_transform_name(Cursor& in) {
  constexpr auto kTransforms = std::to_array<std::pair<std::string_view, Kind>>({
      {"identity", Kind::Identity},
      {"bucket", Kind::Bucket},
      {"truncate", Kind::Truncate},
      {"year", Kind::Year},
      {"month", Kind::Month},
      {"day", Kind::Day},
      {"hour", Kind::Hour},
  });
  for (const auto& [name, kind] : kTransforms) {
    if (in.accept(name) || in.accept(std::string(name) + "s")) return kind;
  }
  throw in.error(ErrorKind::InvalidDefinition, "unknown partition transform \"" + in.peek().value + '"',
                 "Use a column, bucket(N, column), truncate(W, column), or year, month, day or hour(column).");
}

table::PartitionTerm parse_partition_term(Cursor& in) {
  if (!in.peek().is_name() || !in.peek(1).is("(")) return {.column = in.name()};
  table::PartitionTerm term{.transform = {.kind = parse_transform_name(in)}};
  in.expect("(");
  if (term.transform.kind == Kind::Bucket || term.transform.kind == Kind::Truncate) {
    term.transform.argument = in.integer();
    in.expect(",");
  }
  term.column = in.name();
  in.expect(")");
  return term;
}

std::vector<table::PartitionTerm> parse_partitioning(Cursor& in) {
  const bool parenthesis = in.accept("(");
  std::vector<table::PartitionTerm> terms = in.list(parse_partition_term);
  if (parenthesis) in.expect(")");
  return terms;
}

// What stands between the parentheses after the table's name.
void parse_elements(Cursor& in, CreateTable& create, Ignored& ignored) {
  if (in.accept("like")) {
    create.like = parse_table_name(in);
    create.like_defaults = !in.accept("excluding defaults") && in.accept_any({"including defaults", "including all"});
    return;
  }
  if (in.peek(1).is_any({",", ")"})) {
    create.query_column_names = in.list([](Cursor& column) { return column.name(); });
    return;
  }
  do {
    if (accept_table_constraint(in, ignored)) continue;
    if (create.temporary) {
      create.temp_columns.push_back(parse_temp_column(in, ignored));
    } else {
      create.columns.push_back(parse_column(in, ignored));
    }
  } while (in.accept(","));
}

// Redshift's clauses on how its own tables are stored.
bool accept_storage_clause(Cursor& in, Ignored& ignored) {
  in.accept_any({"compound", "interleaved"});
  if (!in.peek().is_any({"diststyle", "distkey", "sortkey", "encode", "backup"})) return false;
  ignored.push_back(to_upper(in.next().value));
  if (in.at("(")) {
    in.names_in_parentheses();
  } else {
    in.name();
  }
  return true;
}

void parse_clauses(Cursor& in, CreateTable& create, Ignored& ignored) {
  std::set<std::string> seen;
  while (!in.at_end() && !in.at("as")) {
    if (accept_storage_clause(in, ignored)) continue;
    const Cursor start = in;
    const std::string clause(accept_iceberg_clause(in, create));
    if (clause.empty()) throw in.unexpected("USING ICEBERG, LOCATION, PARTITIONED BY, TABLE PROPERTIES or AS");
    if (!seen.insert(clause).second) throw start.error(ErrorKind::Syntax, clause + " is given twice");
    if (create.temporary) {
      throw start.error(ErrorKind::InvalidDefinition, "a temp table is not an Iceberg table, so it takes no " + clause);
    }
  }
}

// ALTER SORTKEY (a), ALTER DISTSTYLE KEY DISTKEY a, ALTER COLUMN a ENCODE zstd, and any list of such.
bool accept_storage_changes(Cursor& in, Ignored& ignored) {
  Cursor ahead = in;
  Ignored clauses;
  do {
    if (!ahead.accept("alter")) return false;
    if (ahead.accept("column") || ahead.peek(1).is("encode")) ahead.name();
    if (ahead.peek(1).is_any({"type", "set", "drop"}) || !accept_storage_clause(ahead, clauses)) return false;
    accept_storage_clause(ahead, clauses);
  } while (ahead.accept(","));
  in = ahead;
  ignored.append_range(clauses);
  return true;
}

TableChange parse_alter_column(Cursor& in) {
  std::string column = in.name();
  if (in.accept_any({"type", "set data type"})) return table::WidenColumn{std::move(column), parse_column_type(in)};
  if (in.accept("set default")) return SetColumnDefault{std::move(column), parse_default(in)};
  if (in.accept("drop default")) return table::DropDefault{std::move(column)};
  if (in.at("set not null") || in.at("drop not null")) throw in.unsupported("changing a column's NOT NULL");
  throw in.unexpected("TYPE, SET DEFAULT or DROP DEFAULT");
}

TableChange parse_change(Cursor& in, Ignored& ignored) {
  if (std::optional<HistoryChange> change = accept_history_change(in)) return *std::move(change);
  if (accept_storage_changes(in, ignored)) return NoChange{};
  if (in.accept("rename to")) return RenameTable{parse_table_name(in)};
  if (in.accept_any({"rename column", "rename"})) {
    std::string from = in.name();
    in.expect("to");
    return table::RenameColumn{std::move(from), in.name()};
  }
  if (in.accept("add partition field")) return table::AddPartitionField{parse_partition_term(in)};
  if (in.accept("drop partition field")) return table::DropPartitionField{parse_partition_term(in)};
  if (in.accept("replace partition field")) {
    table::PartitionTerm from = parse_partition_term(in);
    in.expect("with");
    return table::ReplacePartitionField{std::move(from), parse_partition_term(in)};
  }
  if (in.accept_any({"set table properties", "set tblproperties"})) {
    return table::SetTableProperties{parse_properties(in)};
  }
  if (in.accept_any({"add column if not exists", "add if not exists"})) {
    throw in.error(ErrorKind::Unsupported, "ADD COLUMN IF NOT EXISTS is not supported");
  }
  if (in.accept("add column")) return parse_column(in, ignored);
  if (in.accept("add")) {
    if (accept_table_constraint(in, ignored)) return NoChange{};
    return parse_column(in, ignored);
  }
  if (in.accept_any({"drop column", "drop"})) {
    table::DropColumn drop{in.name()};
    in.accept_any({"cascade", "restrict"});
    return drop;
  }
  if (in.accept_any({"alter column", "alter"})) return parse_alter_column(in);
  throw in.unexpected(
      "RENAME, ADD, DROP, ALTER, REPLACE PARTITION FIELD, SET TABLE PROPERTIES, CREATE TAG or ROLLBACK TO");
}

}  // namespace

iceberg::Properties parse_properties(Cursor& in) {
  iceberg::Properties properties;
  in.expect("(");
  do {
    const Cursor start = in;
    const std::string key = in.string();
    in.expect("=");
    const bool bare = in.peek().kind == TokenKind::Number || in.peek().is_any({"true", "false"});
    if (!properties.emplace(key, bare ? in.next().value : in.string()).second) {
      throw start.error(ErrorKind::InvalidArgument, "table property '" + key + "' is given twice");
    }
  } while (in.accept(","));
  in.expect(")");
  return properties;
}

std::string_view accept_iceberg_clause(Cursor& in, CreateTable& create) {
  if (in.accept("using")) {
    if (in.peek().is_name() && !in.at("iceberg")) throw in.unsupported("USING " + to_upper(in.peek().value));
    in.expect("iceberg");
    return "USING ICEBERG";
  }
  if (in.accept("location")) {
    const Cursor start = in;
    create.location = in.string();
    if (create.location.empty()) throw start.error(ErrorKind::InvalidArgument, "LOCATION cannot be empty");
    return "LOCATION";
  }
  if (in.accept("partitioned by")) {
    create.partitioning = parse_partitioning(in);
    return "PARTITIONED BY";
  }
  if (in.accept_any({"table properties", "tblproperties"})) {
    create.properties = parse_properties(in);
    return "TABLE PROPERTIES";
  }
  return {};
}

CreateTable parse_create_table(Cursor& in, bool temporary, Ignored& ignored) {
  CreateTable create;
  create.if_not_exists = in.accept("if not exists");
  create.name = parse_table_name(in);
  create.temporary = temporary || create.name.table.starts_with('#');
  if (in.accept("(")) {
    parse_elements(in, create, ignored);
    in.expect(")");
  }
  parse_clauses(in, create, ignored);
  if (create.columns.empty() && create.temp_columns.empty() && !create.like) {
    if (!in.accept("as")) throw in.unexpected("columns with their types, or AS and a query");
    create.query = parse_query(in);
  } else if (in.at("as")) {
    throw in.error(ErrorKind::Syntax, "CREATE TABLE AS takes only the names of its columns",
                   "Cast the query's columns to give them types.");
  }
  return create;
}

AlterTable parse_alter_table(Cursor& in, Ignored& ignored) {
  const bool if_exists = in.accept("if exists");
  return {.name = parse_table_name(in), .if_exists = if_exists, .change = parse_change(in, ignored)};
}

}  // namespace frazil::sql
