#include <gmock/gmock.h>

#include <random>

#include "sql/session.h"
#include "sql/syntax/spelling.h"
#include "sql/syntax/statement.h"
#include "support/matchers.h"

namespace frazil::sql {
namespace {

using testing::ElementsAre;

template <typename Body>
Body parsed(const std::string& text) {
  return std::get<Body>(parse(text).at(0)->body);
}

std::string rewritten(const std::string& text) { return parsed<EngineStatement>(text).sql.text; }

std::string column_type(const std::string& type) {
  return spell_type(parsed<CreateTable>("CREATE TABLE t (c " + type + ")").columns.at(0).field.type);
}

auto parsing(std::string text) {
  return [text = std::move(text)] { parse(text); };
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST(Parser, KnowsRedshiftsNamesOfTypes) {
  for (const auto& [written, type] : std::vector<std::pair<std::string, std::string>>{
           {"SMALLINT", "int"},
           {"int8", "bigint"},
           {"float", "double precision"},
           {"float(24)", "real"},
           {"numeric", "decimal(18,0)"},
           {"decimal(5)", "decimal(5,0)"},
           {"character varying(MAX)", "varchar"},
           {"binary varying(10)", "binary"},
           {"timestamp(6) with time zone", "timestamptz"},
           {"time without time zone", "time"},
           {"super", "variant"},
           {"map(text, struct(\"a b\" int2 NOT NULL[])[])", "map(varchar, struct(\"a b\" int NOT NULL[])[])"}}) {
    EXPECT_EQ(column_type(written), type);
    EXPECT_EQ(column_type(type), type);
  }
  EXPECT_THAT([] { column_type("decimal(39)"); }, fails_with(ErrorKind::InvalidArgument, "between 1 and 38"));
  EXPECT_THAT([] { column_type("decimal(5,6)"); }, fails_with(ErrorKind::InvalidArgument, "scale"));
  EXPECT_THAT([] { column_type("geometry"); }, fails_with(ErrorKind::Unsupported, "geometry"));
  EXPECT_THAT([] { column_type("integr"); }, fails_with(ErrorKind::UndefinedObject, "integr"));
}

TEST(Parser, BoundsNesting) {
  constexpr int kDeep = 10'000;
  EXPECT_THAT([] { column_type(repeated("struct(a ", kDeep)); }, fails_with(ErrorKind::LimitExceeded, "nested"));
  EXPECT_THAT([] { column_type("int" + repeated("[]", kDeep)); }, fails_with(ErrorKind::LimitExceeded, "nested"));
  EXPECT_THAT([] { column_type("int DEFAULT " + repeated("(", kDeep)); },
              fails_with(ErrorKind::InvalidDefinition, "literal"));
}

TEST(Parser, TakesATablesClausesInAnyOrder) {
  const auto create = parsed<CreateTable>(
      "CREATE TABLE IF NOT EXISTS dev.S.T (a, b) TABLE PROPERTIES ('K'='V') PARTITIONED BY bucket(4, a), b "
      "LOCATION '/x' USING ICEBERG AS SELECT 1, 2");
  EXPECT_EQ(create.name, (Name{"s", "t"}));
  EXPECT_THAT(create.query_column_names, ElementsAre("a", "b"));
  EXPECT_EQ(create.properties.at("K"), "V");
  EXPECT_EQ(create.partitioning.size(), 2);
  EXPECT_EQ(create.location, "/x");
  EXPECT_THAT(parsing("CREATE TABLE t (a int) LOCATION 'a' LOCATION 'b'"), fails_with(ErrorKind::Syntax, "twice"));
  EXPECT_EQ(parsed<DropTables>("DROP TABLE prod.s.t").names.at(0).database, "prod");
}

TEST(Parser, TakesOnlyLiteralsAsDefaults) {
  for (const std::string literal : {"-1.5", "+2", "'a'", "NULL", "true", "DATE '2026-01-01'", "'1'::int", "(-1)",
                                    "CAST('1' AS decimal(5,2))", "timestamp with time zone '2026-01-01'", "X'00'"}) {
    const auto create = parsed<CreateTable>("CREATE TABLE t (a int DEFAULT " + literal + " NOT NULL)");
    EXPECT_TRUE(create.columns.at(0).field.required) << literal;
  }
  for (const std::string other : {"random()", "1 + 1", "current_date", "b", "(SELECT 1)", "'a' || 'b'", "$1", "-'1'",
                                  "CAST(now() AS date)", "true AND false"}) {
    EXPECT_THAT(parsing("CREATE TABLE t (a int DEFAULT " + other + ")"),
                fails_with(ErrorKind::InvalidDefinition, "literal"))
        << other;
  }
}

TEST(Parser, ReadsBothSpellingsOfCopyOptions) {
  for (const std::string options :
       {"WITH (FORMAT csv, HEADER true, DELIMITER '|', NULL 'x')", "CSV HEADER DELIMITER AS '|' NULL AS 'x'",
        "IAM_ROLE default FORMAT AS CSV IGNOREHEADER 1 DELIMITER '|' NULL 'x'"}) {
    const auto copy = parsed<CopyIn>("COPY t (a, B) FROM STDIN " + options);
    EXPECT_THAT(copy.columns, ElementsAre("a", "b"));
    EXPECT_EQ(copy.options.format, engine::CopyFormat::Csv);
    EXPECT_EQ(copy.options.header_lines, 1);
    EXPECT_EQ(copy.options.delimiter, "|");
    EXPECT_EQ(copy.options.null_text, "x");
  }
  EXPECT_THAT(parsing("COPY t FROM 'f' CSV JSON"), fails_with(ErrorKind::Syntax, "contradicts"));
}

TEST(Parser, RefusesByNameWhatFrazilDoesNotRun) {
  for (const auto& [text, name] : std::vector<std::pair<std::string, std::string>>{
           {"ATTACH 'x'", "ATTACH"},
           {"install httpfs", "INSTALL"},
           {"PRAGMA version", "PRAGMA"},
           {"EXPLAIN ANALYZE ATTACH 'x'", "EXPLAIN"},
           {"CREATE OR REPLACE TABLE t AS SELECT 1", "CREATE OR REPLACE TABLE"},
           {"CREATE MATERIALIZED VIEW v AS SELECT 1", "MATERIALIZED VIEW"},
           {"DROP INDEX i", "DROP INDEX"},
           {"GRANT ALL ON t TO u", "GRANT"},
           {"ROLLBACK TO s", "SAVEPOINT"},
           {"SET GLOBAL threads = 1", "GLOBAL"},
           {"WITH x AS (SELECT 1) DELETE FROM t RETURNING *", "RETURNING"},
           {"INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING", "ON CONFLICT"},
           {"INSERT OR REPLACE INTO t VALUES (1)", "INSERT OR REPLACE"},
           {"COPY t FROM 'f' MAXERROR 5", "MAXERROR"}}) {
    EXPECT_THAT(parsing(text), fails_with(ErrorKind::Unsupported, name)) << text;
  }
  EXPECT_THAT(parsing("COPY (DELETE FROM t) TO STDOUT"), fails_with(ErrorKind::Syntax, "DELETE"));
}

TEST(Parser, FindsTheVerbBehindWithAndExplain) {
  EXPECT_EQ(parsed<EngineStatement>("WITH update AS (SELECT 1), b(c) AS (SELECT 2) DELETE t").verb, Verb::Delete);
  EXPECT_EQ(parsed<EngineStatement>("WITH delete AS (SELECT 1) (SELECT 1)").verb, Verb::Select);
  const auto explain = parsed<EngineStatement>("EXPLAIN (FORMAT json, ANALYZE) INSERT INTO t VALUES (1)");
  EXPECT_EQ(explain.verb, Verb::Insert);
  EXPECT_EQ(explain.explain, Explain::Analyze);
}

TEST(Parser, AnswersAnyRunOfTokensWithAStatementOrAnError) {
  const std::vector<std::string> starts{"",
                                        "create table t (",
                                        "create temp table t (a",
                                        "alter table t",
                                        "copy t",
                                        "select",
                                        "update t set",
                                        "merge into t",
                                        "show",
                                        "set",
                                        "explain",
                                        "with"};
  const std::vector<std::string> words{"(",    ")",     ",",     ".",    "::",   "=",       "[",    "]",
                                       "a",    "'s'",   "1",     "as",   "cast", "int",     "map",  "struct",
                                       "from", "to",    "add",   "max",  "not",  "default", "null", "into",
                                       "set",  "float", "table", "like", "-",    "binary"};
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string text = starts[random() % starts.size()];
    for (auto count = random() % 9; count > 0; --count) text += " " + words[random() % words.size()];
    try {
      accepted += static_cast<int>(parse(text).size());
    } catch (const Error& error) {
      EXPECT_LE(error.position().value_or(text.size() + 1), text.size()) << text;
    }
  }
  EXPECT_GT(accepted, 0);
}

TEST(Rewriter, RespellsTypesOnlyWhereTheyAreTypes) {
  EXPECT_EQ(rewritten("SELECT float, a::FLOAT, a::float(9), CAST(a AS decimal) AS decimal, a::numeric(5,2), float '1'"),
            "select float, a::double, a::float(9), cast(a as decimal(18,0)) as decimal, a::numeric(5,2), double '1'");
  EXPECT_EQ(rewritten("SELECT a::character varying(max), a::varbyte(9)b, a::super[], cast((SELECT 1 AS super) AS int)"),
            "select a::varchar, a::blob b, a::variant[], cast((select 1 as super) as int)");
  EXPECT_EQ(rewritten("SELECT a::struct(float float, m map(varbyte, decimal)), map(float, super)"),
            "select a::struct(float double, m map(blob, decimal(18,0))), map(float, super)");
}

TEST(Rewriter, RespellsRedshiftsDml) {
  EXPECT_EQ(rewritten("DELETE s.t WHERE a = 1"), "delete from s.t where a = 1");
  EXPECT_EQ(rewritten("UPDATE s.t x SET x.a = f(1, x.b = 2), s.t.b = 2, c.d = 3 WHERE x.a = 1"),
            "update s.t x set  a = f(1, x.b = 2),  b = 2, c.d = 3 where x.a = 1");
  const auto merge = parsed<EngineStatement>("MERGE INTO t USING s ON t.a = s.a REMOVE DUPLICATES");
  EXPECT_TRUE(merge.remove_duplicates);
  EXPECT_EQ(merge.sql.text, "merge into t using s on t.a = s.a when matched then update when not matched then insert");
}

TEST(Rewriter, LeavesStringsAsText) {
  EXPECT_EQ(rewritten("SELECT $$a'::float$$, E'\\'', X'ff' /* c */, \"A\"\"\""),
            "select  'a''::float',  '''', from_hex('ff') , \"a\"\"\"");
}

TEST(Rewriter, KeepsApartWhatStoodAroundADroppedClause) {
  const auto query = [](const std::string& text) { return parsed<CreateTable>(text).query.value_or(EngineSql{}).text; };
  EXPECT_EQ(query("SELECT 1-INTO t-2"), "select 1- -2");
  EXPECT_EQ(query("SELECT 'a'INTO t'b'"), "select 'a' 'b'");
}

TEST(Rewriter, KeepsATempTablesColumnsWithoutRedshiftsStorageWords) {
  const auto create = parsed<CreateTable>(
      "CREATE TEMP TABLE t (a varchar(max) ENCODE zstd NOT NULL, b float DEFAULT 1 + 1, PRIMARY KEY (a)) DISTKEY (a)");
  EXPECT_THAT(create.temp_columns, ElementsAre("\"a\" varchar not null", "\"b\" double default 1 + 1"));
}

TEST(Rewriter, LeadsErrorsBackToTheUsersText) {
  const std::string text = "SELECT 1; /* comment */ SELECT a::decimal INTO t FROM   missing";
  const EngineSql sql = std::get<CreateTable>(parse(text).at(1)->body).query.value_or(EngineSql{}).prefixed("head ");
  const Error error(ErrorKind::UndefinedTable, "");
  EXPECT_EQ(sql.offsets.place(error.at(sql.text.find("missing"))).position(), text.find("missing"));
  EXPECT_EQ(sql.offsets.place(error.at(sql.text.find("a::"))).position(), text.find("a::"));
  EXPECT_EQ(sql.offsets.place(error.at(0)).position(), std::nullopt);
}

}  // namespace
}  // namespace frazil::sql
