#include "stream/delivery/owed_letters.h"

#include <xxhash.h>

#include <format>
#include <ranges>
#include <unordered_set>
#include <utility>

#include "base/error.h"
#include "base/random.h"
#include "stream/delivery/dead_letters.h"
#include "table/delete_loader.h"
#include "table/history/refs.h"
#include "table/parquet/file_reader.h"
#include "table/snapshot_files.h"

namespace frazil::stream {
namespace {

constexpr const char* kDebtsProperty = "frazil.stream.owed-letters";
constexpr std::string_view kAdditionTag = "frazil-letters-";
constexpr std::string_view kRemovalTag = "frazil-replayed-";
// A batch lands soon after its letters or never, so a much older tag that no stream names is abandoned.
constexpr std::int64_t kLatestLandingMs = 3'600'000;
constexpr std::int64_t kAbandonedMs = 24 * kLatestLandingMs;
constexpr int kMaxPaymentRaces = 10;

std::vector<std::string> debt_tags(const std::string& debts) {
  return debts | std::views::split(' ') | std::ranges::to<std::vector<std::string>>();
}

bool has_tag(const std::optional<catalog::Table>& letters, const std::string& tag) {
  return letters && letters->metadata->refs.contains(tag);
}

std::int64_t tag_age_ms(table::Lake& lake, const catalog::Table& letters, const std::string& tag) {
  return lake.clock().now_ms() - table::find_version(letters, tag).timestamp_ms;
}

std::vector<iceberg::DataFile> files_set_aside(table::Lake& lake, const catalog::Table& letters,
                                               const std::string& tag) {
  const std::int64_t snapshot_id = table::find_version(letters, tag).snapshot_id;
  std::vector<iceberg::DataFile> files;
  for (const table::ScanTask& task : table::files_as_of(lake, letters, tag)->plan({})) {
    if (task.data->snapshot_id == snapshot_id) files.emplace_back(task.data->file).first_row_id.reset();
  }
  return files;
}

std::vector<iceberg::Field> letter_fields(const catalog::Table& letters, std::initializer_list<LetterColumn> columns) {
  const iceberg::Schema* schema = letters_schema(*letters.metadata);
  if (schema == nullptr)
    throw Error(ErrorKind::Corrupt, "table \"" + letters.name.to_string() + "\" has no dead letters");
  std::vector<iceberg::Field> fields;
  for (const LetterColumn column : columns) fields.push_back(schema->fields.at(std::to_underlying(column)));
  return fields;
}

table::StatementChanges removal_of(table::Lake& lake, const catalog::Table& letters,
                                   const std::vector<iceberg::DataFile>& lists) {
  using enum LetterColumn;
  std::unordered_multiset<std::string> digests;
  for (const iceberg::DataFile& list : lists) {
    table::ParquetReader(lake.store(), list.path).scan(letter_fields(letters, {Position}), [&](auto columns) {
      for (const iceberg::Value& digest : columns[0]) digests.insert(std::get<std::string>(digest));
    });
  }
  table::StatementChanges removal{.operation = table::Operation::Delete};
  table::DeleteLoader deletes(lake.store(), *letters.metadata);
  for (const table::ScanTask& task : table::SnapshotFiles(lake, letters).plan({})) {
    const iceberg::PositionSet deleted = deletes.deleted_positions(task);
    iceberg::PositionSet listed;
    std::uint64_t position = 0;
    const table::ParquetReader reader(lake.store(), task.data->file.path);
    reader.scan(letter_fields(letters, {ReceivedAt, ErrorCode, Payload}), [&](auto columns) {
      for (std::size_t row = 0; row < columns[0].size(); ++row, ++position) {
        if (deleted.contains(position)) continue;
        if (digests.extract(letter_digest(columns[0][row], columns[1][row], columns[2][row]))) listed.insert(position);
      }
    });
    removal.deleted_rows.push_back({.task = task, .positions = std::move(listed)});
  }
  return removal;
}

void pay(table::Lake& lake, const catalog::Table& letters, const std::string& tag) {
  std::vector<iceberg::DataFile> files = files_set_aside(lake, letters, tag);
  table::ManagedChange change{.base = letters, .borrows_files = true};
  change.rows = tag.starts_with(kRemovalTag) ? removal_of(lake, letters, files)
                                             : table::StatementChanges{.added_files = std::move(files)};
  change.amend = [&](const catalog::Table& current, std::int64_t /*snapshot_id*/) {
    if (!has_tag(current, tag)) throw Error(ErrorKind::Conflict, "another process has settled the dead letters");
    return std::vector<iceberg::Update>{iceberg::RemoveSnapshotRef{tag}};
  };
  table::commit_managed(lake, {std::move(change)});
}

}  // namespace

std::string letter_digest(const iceberg::Value& received, const iceberg::Value& code, const iceberg::Value& payload) {
  const auto* received_us = std::get_if<std::int64_t>(&received);
  const auto* code_text = std::get_if<std::string>(&code);
  const auto* bytes = std::get_if<std::string>(&payload);
  const XXH128_hash_t hash = bytes != nullptr ? XXH3_128bits(bytes->data(), bytes->size()) : XXH128_hash_t{};
  return std::format("{} {} {:x}-{:x}", received_us != nullptr ? *received_us : 0,
                     code_text != nullptr ? *code_text : "", hash.high64, hash.low64);
}

std::string set_aside(table::Lake& lake, Owed owed, table::ManagedChange letters) {
  std::string tag = letters.tag = std::string(owed == Owed::Addition ? kAdditionTag : kRemovalTag) + random_uuid();
  try {
    table::commit_managed(lake, {std::move(letters)});
  } catch (const Error& error) {
    // Whatever became of the tag, the batch has not landed.
    if (error.kind() == ErrorKind::CommitUnknown)
      throw Error(ErrorKind::Io, "could not write dead letters: " + error.message());
    throw;
  }
  return tag;
}

void withdraw(table::Lake& lake, const catalog::TableName& stream, const std::string& tag) {
  try {
    table::change_ref(lake, dead_letters_name(stream), table::RemoveTag{tag}, table::never_cancelled);
  } catch (const Error&) {
    return;  // it is swept later
  }
}

void record_debt(table::Lake& lake, const catalog::TableName& stream, const std::string& tag,
                 iceberg::Properties& properties) {
  std::vector<std::string> tags = debt_tags(debts_in(properties));
  if (tags.empty() && tag.empty()) return;
  const auto letters = lake.catalog().load_table(dead_letters_name(stream));
  std::erase_if(tags, [&](const std::string& owed) { return !has_tag(letters, owed); });
  if (!tag.empty()) {
    if (!letters || !has_tag(letters, tag) || tag_age_ms(lake, *letters, tag) > kLatestLandingMs) {
      throw Error(ErrorKind::Conflict, "the batch's dead letters were dropped meanwhile, or are too old");
    }
    tags.push_back(tag);
  }
  properties[kDebtsProperty] = tags | std::views::join_with(' ') | std::ranges::to<std::string>();
  if (tags.empty()) properties.erase(kDebtsProperty);
}

std::string debts_in(const iceberg::Properties& properties) {
  return std::string(iceberg::find_property(properties, kDebtsProperty).value_or(""));
}

void pay_debts(table::Lake& lake, const catalog::TableName& stream, const std::string& debts) {
  const std::vector<std::string> owed = debt_tags(debts);
  std::optional<catalog::Table> letters;
  for (const std::string& tag : owed) {
    for (int races = 1; (letters = lake.catalog().load_table(dead_letters_name(stream))) && has_tag(letters, tag);
         ++races) {
      try {
        pay(lake, *letters, tag);
        break;
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::Conflict || races == kMaxPaymentRaces) throw;
      }
    }
  }
  if (!letters) return;
  for (const auto& [tag, ref] : letters->metadata->refs) {
    const bool is_ours = tag.starts_with(kAdditionTag) || tag.starts_with(kRemovalTag);
    if (is_ours && !std::ranges::contains(owed, tag) && tag_age_ms(lake, *letters, tag) > kAbandonedMs)
      withdraw(lake, stream, tag);
  }
}

void pay_debts(table::Lake& lake, const catalog::Table& stream) {
  pay_debts(lake, stream.name, debts_in(stream.metadata->properties));
}

}  // namespace frazil::stream
