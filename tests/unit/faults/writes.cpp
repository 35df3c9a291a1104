#include "faults/writes.h"

#include <utility>

namespace frazil::faults {
namespace {

constexpr const char* kV2 = "'format-version' = '2'";
constexpr const char* kV3 = "'format-version' = '3'";
constexpr const char* kForgetful =
    "'history.expire.max-snapshot-age-ms' = '0', 'frazil.unreferenced-file-age' = '0 seconds'";

Action script(std::string text) {
  return [text = std::move(text)](Process& process, const std::string& /*input*/) { process.sql(text); };
}

Action table_with_rows(const std::string& name, const std::string& properties) {
  return script("CREATE TABLE " + name + " PARTITIONED BY (zone) TABLE PROPERTIES (" + properties +
                ") AS SELECT id, 'a' AS zone, 0 AS n FROM range(1, 4) r(id)");
}

Action create_stream() {
  return script(R"(CREATE STREAMING TABLE s JSON SCHEMA '{"type": "object", "properties":
      {"id": {"type": "integer", "maximum": 1}, "ts": {"type": "string", "format": "date-time"}}}')");
}

void ingest_input(Process& process, const std::string& input) { process.ingest("s", input); }

void push_with_key(Process& process, const std::string& /*input*/) {
  process.push("s", "key", {R"({"id": 1, "ts": "2026-01-01T00:00:00Z"})", "bad"});
}

Action touch(const std::string& table) { return script("UPDATE " + table + " SET n = n WHERE id = 1"); }

std::vector<Write> definitions() {
  const Action t = table_with_rows("t", kV3);
  return {
      {"FirstTableOfAWarehouse", {}, t, touch("t")},
      {"CreateSchema", {t}, script("CREATE SCHEMA shop"), touch("t")},
      {"DropSchema", {t, script("CREATE SCHEMA shop")}, script("DROP SCHEMA shop"), touch("t")},
      {"AddColumn", {t}, script("ALTER TABLE t ADD tier int DEFAULT 7"), touch("t")},
      {"RenameTable", {t}, script("ALTER TABLE t RENAME TO u"), touch("u")},
      {"ReplaceView",
       {script("CREATE VIEW v AS SELECT 1 AS a, 2 AS b")},
       script("CREATE OR REPLACE VIEW v AS SELECT 3 AS a, 4 AS b")},
      {"Rollback",
       {t, script("ALTER TABLE t CREATE TAG whole; TRUNCATE t")},
       script("ALTER TABLE t ROLLBACK TO VERSION 'whole'"),
       touch("t")},
      {.name = "PurgeTable", .setup = {t}, .run = script("DROP TABLE IF EXISTS t PURGE"), .steps = Steps::Several},
      {"CreateStream", {}, create_stream(), script("ALTER STREAMING TABLE s PAUSE")},
      {.name = "PurgeStream",
       .setup = {create_stream(), ingest_input},
       .run = script("DROP STREAMING TABLE IF EXISTS s PURGE; DROP TABLE IF EXISTS s_dead_letters PURGE"),
       .steps = Steps::Several},
  };
}

std::vector<Write> changes() {
  const Action first_delete = script("DELETE FROM t WHERE id = 3");
  return {
      {"InsertIntoANewPartition", {table_with_rows("t", kV2)}, script("INSERT INTO t VALUES (4, 'b', 0)"), touch("t")},
      {"DeleteByPosition", {table_with_rows("t", kV2), first_delete}, script("DELETE FROM t WHERE id = 2"), touch("t")},
      {"MergeWithVectors",
       {table_with_rows("t", kV3), first_delete},
       script(R"(MERGE INTO t USING (VALUES (2), (5)) s(id) ON t.id = s.id
                 WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (s.id, 'a', 9))"),
       touch("t")},
      {"TransactionOnTwoTables",
       {table_with_rows("t", kV3), table_with_rows("u", kV2)},
       script(R"(SET multi_table_transactions TO on; BEGIN;
                 INSERT INTO u VALUES (7, 'a', 0); DELETE FROM t WHERE id = 2; COMMIT)"),
       touch("t")},
  };
}

std::vector<Write> deliveries() {
  const std::vector<Action> refused{create_stream(), script("ALTER STREAMING TABLE s SET (validation = 'strict')"),
                                    ingest_input, script("ALTER STREAMING TABLE s SET (validation = 'shape')")};
  const Action replay = script("ALTER STREAMING TABLE s REPLAY DEAD LETTERS");
  return {
      {"Ingest", {create_stream()}, ingest_input},
      {"Push", {create_stream()}, push_with_key},
      {"ReplayDeadLetters", refused, replay},
      {.name = "IngestOneTableAtATime",
       .setup = {create_stream()},
       .run = ingest_input,
       .steps = Steps::Several,
       .one_table_at_a_time = true},
  };
}

std::vector<Write> upkeep() {
  const Action wear = script("UPDATE t SET n = 1 WHERE id = 2");
  const Action dated = script(std::string("CREATE TABLE t (id int, day date) PARTITIONED BY (day) TABLE PROPERTIES (") +
                              kForgetful + R"(, 'frazil.record-retention' = '1 day');
                              INSERT INTO t VALUES (1, '2001-01-01'), (2, '2999-01-01'))");
  return {
      {.name = "CompactPositionDeletes",
       .setup = {table_with_rows("t", kV2), wear},
       .run = script("OPTIMIZE t"),
       .steps = Steps::Several},
      {.name = "CompactVectors",
       .setup = {table_with_rows("t", kV3), wear},
       .run = script("OPTIMIZE t"),
       .steps = Steps::Several},
      {.name = "Vacuum",
       .setup = {dated},
       .run = script("VACUUM t"),
       .steps = Steps::Several,
       .leaves_no_garbage = true},
      {.name = "Erase",
       .setup = {table_with_rows("t", kV3), script("DELETE FROM t WHERE id = 2")},
       .run = script("VACUUM t ERASE"),
       .steps = Steps::Several,
       .leaves_no_garbage = true},
  };
}

}  // namespace

std::vector<Write> every_kind_of_write() {
  std::vector<Write> writes;
  for (const auto& kind : {definitions(), changes(), deliveries(), upkeep()}) writes.append_range(kind);
  return writes;
}

}  // namespace frazil::faults
