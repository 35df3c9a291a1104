#include "stream/delivery/batch.h"

#include <utility>

#include "base/error.h"
#include "catalog/open_catalog.h"
#include "stream/delivery/memory_budget.h"
#include "stream/delivery/owed_letters.h"
#include "stream/delivery/progress.h"
#include "table/commit/new_files.h"

namespace frazil::stream {

Batch::Batch(table::Lake& lake, std::shared_ptr<const Decoding> decoding, std::string origin, std::int64_t read_ms)
    : lake_(lake),
      decoding_(std::move(decoding)),
      origin_(storable(std::move(origin))),
      read_ms_(read_ms),
      rows_(lake.store(), decoding_->table().metadata, {.memory_bytes = kBatchMemoryBytes}),
      letters_(lake, decoding_->table()) {}

Tally Batch::add(RecordDecoder& decoder, const SourceBatch& records) {
  const std::int64_t now_ms = lake_.clock().now_ms();
  Letters letters;
  Tally refused;
  Tally tally = add_rows(decoder, records, [&](std::size_t index, Rejection rejection) {
    const Refusal refusal{.example = std::move(rejection), .position = storable(records.locate(index)), .count = 1};
    // The header's bytes are also a valid prefix. Without them a replay would take the record for plain JSON.
    std::string prefixed;
    if (refusal.example.code == RejectionCode::InvalidSchema) prefixed = records.schema_header(index);
    std::string_view payload = records.record(index);
    if (!prefixed.empty()) payload = prefixed.append(payload);
    letters.add(now_ms, origin_, refusal.position, refusal.example, payload);
    if (letters.full()) letters_.write(letters);
    ++refused.dead_letters;
    refused.add(refusal);
  });
  letters_.write(letters);
  for (const SourceRecord& record : records.records) refused.bytes += static_cast<std::int64_t>(record.size);
  count(refused);
  tally.add(refused);
  return tally;
}

Tally Batch::add_rows(RecordDecoder& decoder, const SourceBatch& records, const Refuse& refuse) {
  Tally tally;
  const auto write_rows = [&] {
    tally.rows += decoder.rows();
    rows_.write(*decoder.take_batch());
  };
  std::string scratch;
  for (std::size_t index = 0; index < records.records.size(); ++index) {
    if (auto rejection = decoding_->decode(decoder, records, index, scratch)) {
      refuse(index, *std::move(rejection));
    } else if (decoder.full()) {
      write_rows();
    }
  }
  if (decoder.rows() > 0) write_rows();
  tally.dropped_fields = decoder.take_dropped_fields();
  count(tally);
  return tally;
}

void Batch::count(const Tally& more) {
  const std::scoped_lock lock(mutex_);
  tally_.add(more);
}

void Batch::add_to_totals(iceberg::Properties& properties) const {
  if (tally_.rows == 0 && tally_.dead_letters == 0) return;
  Totals totals = read_totals(properties);
  totals.rows += tally_.rows;
  totals.dead_letters += tally_.dead_letters;
  totals.bytes += tally_.bytes;
  ++totals.commits;
  totals.dropped_fields.add(tally_.dropped_fields);
  totals.committed_ms = lake_.clock().now_ms();
  totals.waited_ms = totals.committed_ms - read_ms_;
  write_totals(totals, properties);
}

std::int64_t Batch::commit(const Claim& claim, std::optional<table::ManagedChange> removal) {
  std::int64_t last_snapshot_id = 0;
  std::string tag;
  std::string debts;
  table::ManagedChange change{.base = decoding_->table(), .rows = {.added_files = rows_.finish()}};
  change.amend = [&](const catalog::Table& current, std::int64_t snapshot_id) {
    iceberg::Properties properties = current.metadata->properties;
    claim(current, snapshot_id, properties);
    record_debt(lake_, current.name, tag, properties);
    debts = debts_in(properties);
    add_to_totals(properties);
    last_snapshot_id = snapshot_id;
    return property_updates(current.metadata->properties, properties);
  };
  data_files_ = std::ssize(change.rows.added_files);

  table::NewFiles unless_letters_close(lake_.store());
  for (const iceberg::DataFile& file : change.rows.added_files) unless_letters_close.add(file.path);
  const Owed owed = removal ? Owed::Removal : Owed::Addition;
  std::optional<table::ManagedChange> letters = removal ? std::move(removal) : letters_.finish();
  std::vector changes{std::move(change)};
  if (letters && commits_with(*letters)) {
    changes.push_back(*std::move(letters));
  } else if (letters) {
    tag = set_aside(lake_, owed, *std::move(letters));
  }
  unless_letters_close.keep_all();

  try {
    table::commit_managed(lake_, std::move(changes));
  } catch (const Error& error) {
    if (!tag.empty() && error.kind() != ErrorKind::CommitUnknown) withdraw(lake_, decoding_->table().name, tag);
    throw;
  }
  try_to_pay(debts);
  return last_snapshot_id;
}

// The REST protocol does not promise that a commit of several tables may create one.
bool Batch::commits_with(const table::ManagedChange& letters) const {
  catalog::Catalog& holder = lake_.catalog().in(letters.base.name.database);
  return holder.commits_tables_together() && !(letters.creation && catalog::is_remote(holder));
}

// The batch has landed, and an error now would have it sent again. The debt stays on record for the next to pay.
void Batch::try_to_pay(const std::string& debts) {
  try {
    pay_debts(lake_, decoding_->table().name, debts);
  } catch (const Error&) {
    return;
  }
}

}  // namespace frazil::stream
