// The metadata of tables and views, and the updates and requirements of a commit. All that is accepted must be written
// as a file that reads back, or one commit could leave a table that nobody can open.

#include "fuzzer.h"
#include "iceberg/metadata_json.h"
#include "iceberg/name_mapping.h"
#include "iceberg/requirement_json.h"
#include "iceberg/update_json.h"
#include "iceberg/view_json.h"

namespace frazil::fuzz {
namespace {

using namespace iceberg;

constexpr unsigned kTable = 0;
constexpr unsigned kView = 1;
constexpr unsigned kCommit = 2;
constexpr unsigned kFirstCommit = 3;
constexpr std::int64_t kNow = 2000;

std::string seed(const std::string& name) { return read_file("tests/fuzz/seeds/" + name + ".json"); }

void check_reads_back(const TableMetadata& table) noexcept {
  const std::string text = to_json_text(table);
  expect(to_json_text(parse_metadata(text)) == text);
}

void check_reads_back(const ViewMetadata& view) noexcept {
  const std::string text = json_text_of(view);
  expect(json_text_of(parse_view_metadata(text)) == text);
}

void read_table(std::string_view bytes) {
  const TableMetadata table = parse_metadata(bytes);
  for (const PartitionSpec& spec : table.partition_specs) table.partition_types(spec);
  const std::vector<Update> updates{AddSchema{}, AddPartitionSpec{}};
  check_reads_back(apply_updates(&table, "/t/1", updates, kNow));
  if (const auto mapping = name_mapping(table)) to_json_text(extend_mapping(*mapping, table.schema()));
}

void read_view(std::string_view bytes) {
  const ViewMetadata view = parse_view_metadata(bytes);
  const std::vector<ViewUpdate> updates{AddSchema{}, AddViewVersion{}, AddViewVersion{view.version()},
                                        SetCurrentViewVersion{}};
  check_reads_back(apply_view_updates(&view, updates, kNow));
}

void commit(std::string_view request, const TableMetadata* base) {
  read_json(request, [&](const Json& json) {
    JsonObject object(json);
    for (const Requirement& requirement : object.or_empty("requirements", list_of(requirement_from_json))) {
      check(requirement, base);
    }
    const std::vector<Update> updates = object.or_empty("updates", list_of(update_from_json));
    json_text_of(updates);
    check_reads_back(apply_updates(base, "/t/1", updates, kNow));
  });
}

}  // namespace

void run(Input& in) {
  static const TableMetadata kBase = parse_metadata(seed("table_v3"));
  const unsigned kind = in.choice(4);
  if (kind == kTable) return read_table(in.rest());
  if (kind == kView) return read_view(in.rest());
  commit(in.rest(), kind == kCommit ? &kBase : nullptr);
}

std::vector<std::string> seeds() {
  return {input_of({kTable}, {seed("table_v1")}), input_of({kTable}, {seed("table_v3")}),
          input_of({kView}, {seed("view")}), input_of({kCommit}, {seed("commit")}),
          input_of({kFirstCommit}, {seed("first_commit")})};
}

}  // namespace frazil::fuzz
