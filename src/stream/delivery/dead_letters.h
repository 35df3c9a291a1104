#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stream/decode/rejection.h"
#include "table/data_writer.h"
#include "table/managed.h"

namespace frazil::stream {

// The columns of a table of dead letters, in their order.
enum class LetterColumn : std::uint8_t { ReceivedAt, Source, Position, ErrorCode, ErrorPath, ErrorMessage, Payload };

catalog::TableName dead_letters_name(const catalog::TableName& stream);

// Those of a stream's properties that its dead letters share: they are kept for as long as its rows and files are.
iceberg::Properties shared_with_letters(const iceberg::Properties& stream_properties);

// The commit that creates a streaming table's dead letters.
catalog::TableCommit plan_dead_letters(table::Lake& lake, const catalog::TableName& stream,
                                       const iceberg::Properties& stream_properties);

// The table is an ordinary one, so it may have been altered. This is the last of its schemas that had just the columns
// of dead letters, or null if it never was such a table.
const iceberg::Schema* letters_schema(const iceberg::TableMetadata& table);

// Dead letters on their way to a writer.
class Letters {
 public:
  void add(std::int64_t received_ms, std::string_view source, const std::string& position, const Rejection& rejection,
           std::string_view payload);

  bool empty() const { return received_us_.empty(); }
  bool full() const;
  // Leaves it empty.
  void write_to(table::DataWriter& writer);

 private:
  struct Texts {
    std::vector<std::int32_t> offsets = {0};
    std::string bytes;
  };

  std::vector<std::int64_t> received_us_;
  std::array<Texts, static_cast<std::size_t>(LetterColumn::Payload)> texts_;  // the columns after the first
  std::size_t bytes_ = 0;
};

// Writes one batch's dead letters. If their table was dropped, the batch makes it again. Safe on many threads.
class LetterWriter {
 public:
  LetterWriter(table::Lake& lake, catalog::Table stream) : lake_(lake), stream_(std::move(stream)) {}

  void write(Letters& letters);
  // Once all writes have returned: what the batch must commit, if anything.
  std::optional<table::ManagedChange> finish();

 private:
  table::DataWriter& writer();

  table::Lake& lake_;
  catalog::Table stream_;
  std::mutex mutex_;  // guards the making of the two below
  table::ManagedChange change_;
  std::optional<table::DataWriter> writer_;
};

}  // namespace frazil::stream
