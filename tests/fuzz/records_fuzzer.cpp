// JSON records, how a file is cut into them, and what Glue, Confluent and the Kinesis Producer Library put around them.

#include <openssl/evp.h>

#include <algorithm>
#include <array>

#include "base/utf8.h"
#include "fuzzer.h"
#include "iceberg/compression.h"
#include "stream/decode/record_splitter.h"
#include "stream/registry/framing.h"
#include "stream/schema/json_characters.h"
#include "stream/schema/json_parser.h"
#include "stream/source/kinesis/kpl.h"
#include "support/record_table.h"

namespace frazil::fuzz {
namespace {

using namespace stream;

constexpr unsigned kRecord = 0;
constexpr unsigned kFile = 1;
constexpr unsigned kGlue = 2;
constexpr unsigned kConfluent = 3;
constexpr unsigned kAggregate = 4;

// It outlives each input, as a stream's decoder outlives each record.
class Decoder {
 public:
  explicit Decoder(Validation validation)
      : table_(read_file("tests/fuzz/seeds/schema.json"), {.arrival_time = true},
               {.validation = validation, .time_zone = "Europe/Paris"}),
        good_row_(table_.outcome(good_)) {
    expect(good_row_.starts_with('{'));
  }

  // Whatever a record holds, it must leave nothing behind in the next one's row.
  std::optional<Rejection> decode(std::string_view record) noexcept {
    std::optional rejection = table_.decoder().decode(record, RecordTable::kArrival);
    expect(table_.refusal(good_).empty());
    const std::vector<std::string> rows = table_.take_rows();
    expect(rows.size() == (rejection ? 1 : 2) && rows.back() == good_row_);
    table_.decoder().take_dropped_fields();
    if (rejection) check_utf8(rejection->path + rejection->message);
    return rejection;
  }

 private:
  std::string good_ = read_file("tests/fuzz/seeds/record.json");
  RecordTable table_;
  std::string good_row_;
};

void check_record(std::string_view record, bool is_strict) noexcept {
  static Decoder by_shape(Validation::Shape);
  static Decoder strictly(Validation::Strict);
  static JsonParser parser;
  const std::optional rejection = (is_strict ? strictly : by_shape).decode(record);
  const bool is_malformed = rejection && rejection->code == RejectionCode::DeserializationError;
  expect(is_malformed != parser.parse(without_byte_order_mark(record)).has_value());
}

using Records = std::vector<std::pair<std::string, SplitPosition>>;

Records split(std::string_view text, std::size_t piece_size, SplitPosition from = {}) {
  RecordSplitter splitter(from);
  Records records;
  const auto keep = [&](std::span<const SplitRecord> found) {
    for (const SplitRecord& record : found) records.emplace_back(record.bytes, record.end);
  };
  for (auto offset = static_cast<std::size_t>(from.offset); offset < text.size(); offset += piece_size) {
    const std::string piece(text.substr(offset, piece_size));
    keep(splitter.feed(piece));
  }
  keep(splitter.finish());
  return records;
}

// Exactly-once delivery rests on this: the records are the same in any pieces, and when resumed after any of them.
void check_split(std::string_view text, std::size_t piece_size, std::size_t resumed) noexcept {
  const std::optional whole = unless_refused([&] { return split(text, text.size()); });
  expect(whole == unless_refused([&] { return split(text, piece_size); }));
  if (!whole || whole->empty()) return;
  const auto last_read = whole->begin() + (resumed % whole->size());
  expect(split(text, piece_size, last_read->second) == Records(last_read + 1, whole->end()));
}

void check_frame(const std::expected<Frame, Rejection>& frame) noexcept {
  check_utf8(frame ? version_text(frame->version) : frame.error().message);
}

std::string aggregate_of(std::string_view message) {
  std::array<unsigned char, 16> md5{};
  EVP_Digest(message.data(), message.size(), md5.data(), nullptr, EVP_md5(), nullptr);
  return std::string("\xF3\x89\x9A\xC2").append(message).append(md5.begin(), md5.end());
}

void check_aggregate(std::string_view data) noexcept {
  for (const std::string_view record : split_aggregate(data).value_or(std::vector<std::string_view>())) {
    expect(record.data() > data.data() && record.data() + record.size() < data.data() + data.size());
  }
}

}  // namespace

void run(Input& in) {
  const unsigned kind = in.choice(5);
  if (kind == kRecord) {
    const bool is_strict = in.choice(2) == 1;
    check_record(in.rest(), is_strict);
  } else if (kind == kFile) {
    const unsigned piece_size = in.choice(64) + 1;
    const unsigned resumed = in.choice(256);
    check_split(in.rest(), piece_size, resumed);
  } else if (kind == kGlue) {
    std::string scratch;
    check_frame(read_glue_frame(in.rest(), scratch));
  } else if (kind == kConfluent) {
    const std::string_view header = in.part();
    check_frame(read_confluent_frame(in.rest(), header));
  } else {
    check_aggregate(aggregate_of(in.rest()));
  }
}

std::vector<std::string> seeds() {
  using namespace std::string_literals;
  const std::string record = read_file("tests/fuzz/seeds/record.json");
  const std::string uuid(kUuidBytes, 'u');
  return {input_of({kRecord, 0}, {record}),
          input_of({kRecord, 1}, {record}),
          input_of({kRecord, 0}, {R"({"id": "1", "id": 2, "at": "2026-03-29 02:30:00", "time": "01:02:03"})"}),
          input_of({kFile, 0, 0}, {"\xEF\xBB\xBF{\"a\": 1}\r\n\n{\"a\": \"}\n{\n  \"a\": [2]\n}\nx"}),
          input_of({kFile, 2, 1}, {"[\n  {\n    \"a\": \"\\\"\"\n  },\n  {\"a\":\n  {}, 1\n]\n[2]"}),
          input_of({kGlue}, {"\3\0"s + uuid + "{}"}),
          input_of({kGlue}, {"\3\5" + uuid + "\x78\x01" + iceberg::deflate("{}") + "\x01\x75\x00\xF9"s}),
          input_of({kConfluent}, {"", "\0\0\0\0\7{}"s}),
          input_of({kConfluent}, {"\1" + uuid, "{}"}),
          input_of({kAggregate}, {"\x0A\x01k\x1A\x06\x08\x00\x1A\x02{}"s})};
}

}  // namespace frazil::fuzz
