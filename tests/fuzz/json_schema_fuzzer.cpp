// A JSON Schema, the columns that it gives, and a record that is decoded by it.

#include "fuzzer.h"
#include "stream/schema/growth.h"
#include "support/record_table.h"

namespace frazil::fuzz {
namespace {

using namespace stream;

// A stream whose schema is set again as it was keeps its columns.
void check_same_schema_fits(const RecordSchema& schema, const TableColumns& columns) noexcept {
  iceberg::Schema table{.fields = columns.columns};
  const int last_id = iceberg::assign_field_ids(table.fields, 0);
  expect(grow_schema(table, last_id, columns.partition_column, schema).schema == table);
  compile_plan(schema, table, {.partition_column = columns.partition_column});
}

// A record is refused as a dead letter, never by an exception.
void decode(RecordTable& table, std::string_view record) noexcept { table.outcome(record); }

}  // namespace

void run(Input& in) {
  const ColumnOptions options{.arrival_time = in.choice(2) == 0};
  const std::string text(in.part());
  if (in.choice(2) == 0) {
    const RecordSchema schema = parse_record_schema(text);
    return check_same_schema_fits(schema, table_columns(schema, options));
  }
  RecordTable table(text, options, {.validation = in.choice(2) == 0 ? Validation::Strict : Validation::Shape});
  decode(table, in.rest());
}

std::vector<std::string> seeds() {
  std::vector<std::string> seeds;
  const std::string record = input_of({1, 0}, {read_file("tests/fuzz/seeds/record.json")});
  for (const std::string& schema :
       {read_file("tests/fuzz/seeds/schema.json"), read_file("tests/fuzz/seeds/schema_draft4.json"),
        std::string(R"({"properties": {"geo": {"type": "object"}}})")}) {
    seeds.push_back(input_of({0}, {schema}));
    seeds.push_back(input_of({0}, {schema, record}));
  }
  return seeds;
}

}  // namespace frazil::fuzz
