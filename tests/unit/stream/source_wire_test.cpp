#include <arrow/util/compression.h>

#include "storage/local_store.h"
#include "stream/delivery/progress.h"
#include "stream/registry/registry.h"
#include "stream/registry/version_cache.h"
#include "stream/source/connect.h"
#include "stream/source/kinesis/kpl.h"
#include "stream/source/position_text.h"
#include "support/matchers.h"

namespace frazil::stream {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Optional;

const std::string kVersionId = "\x01\x23\x45\x67\x89\xAB\xCD\xEF\x01\x23\x45\x67\x89\xAB\xCD\xEF"s;

TEST(SourceAddressTest, TakesEachForm) {
  EXPECT_EQ(parse_source("file:///logs/a@b?/*.json"), SourceAddress(FileAddress{"/logs/a@b?/*.json"}));
  EXPECT_EQ(parse_source("kinesis://clicks"), SourceAddress(KinesisAddress{"clicks"}));
  const std::string arn = "arn:aws:kinesis:eu-west-1:123456789012:stream/clicks";
  EXPECT_EQ(parse_source(arn), SourceAddress(KinesisAddress{"clicks", arn, "eu-west-1"}));
  EXPECT_EQ(parse_source("kafka://a:1,[::1]:9092/t.1"), SourceAddress(KafkaAddress{"a:1,[::1]:9092", "t.1"}));
}

TEST(SourceAddressTest, RefusesTheRestWithoutRepeatingIt) {
  for (const char* uri :
       {"", "secret", "s3://secret", "file://secret", "file:///secret/", "kinesis://", "kinesis://a/secret",
        "kafka://secret:9092", "kafka://secret/t", "kafka://a:1,/secret", "kafka://a:70000/secret", "kafka:///secret",
        "kafka://me:secret@a:1/t", "kafka://a:1/t?password=secret", "arn:aws:sqs:us-east-1:1:stream/secret",
        "arn:aws:kinesis:secret.com/:1:stream/s"}) {
    EXPECT_THAT([&] { parse_source(uri); }, fails_with(ErrorKind::InvalidArgument, "invalid source")) << uri;
    EXPECT_THAT([&] { parse_source(uri); }, testing::ThrowsMessage<Error>(Not(HasSubstr("secret"))));
  }
}

TEST(SourceAddressTest, KafkaPropertiesAreCheckedBeforeConnecting) {
  storage::LocalStore store;
  SystemClock clock;
  for (const std::string name : {"no.such.property", "security.protocol", "isolation.level", "group.id"}) {
    const auto connect = [&] {
      connect_source(KafkaAddress{"127.0.0.1:1", "t"}, {.kafka = {{name, "secret"}}}, {.store = store, .clock = clock});
    };
    EXPECT_THAT(connect, fails_with(ErrorKind::InvalidArgument, name));
    EXPECT_THAT(connect, testing::ThrowsMessage<Error>(Not(HasSubstr("secret"))));
  }
}

TEST(PositionTest, HoldsWhenAnUpgradeGivesItsTopicAnId) {
  const std::string zeros(22, 'A');
  const std::string id = "wRPl6VAlQeyE77bDxEESzg";
  EXPECT_NO_THROW(PositionText::parse(zeros + "/900").check_identity(id, "topic"));
  EXPECT_THROW(PositionText::parse(id + "/900").check_identity("other", "topic"), Error);
  EXPECT_FALSE(Progress{.identity = zeros}.is_of_another_source(id));
  EXPECT_TRUE(Progress{.identity = id}.is_of_another_source("other"));
}

TEST(RegistryReferenceTest, IsCheckedBeforeConnecting) {
  SystemClock clock;
  for (const char* good :
       {"arn:aws:glue:us-east-1:1:schema/r/s", "arn:aws:glue:us-east-1:1:schema/r/s:3",
        "arn:aws:glue:us-east-1:1:schemaVersion/01234567-89ab-cdef-0123-456789abcdef", "http://127.0.0.1/subjects/a",
        "https://127.0.0.1/api/subjects/a%2Fb/versions/latest", "http://127.0.0.1/subjects/a/versions/2/schema"}) {
    EXPECT_TRUE(names_registry(good));
    EXPECT_NE(connect_registry(good, {}, clock, {}), nullptr);
  }
  for (const char* bad :
       {"arn:aws:glue:us-east-1:1:table/r/s", "arn:aws:glue:us-east-1:1:schema/r/s:x", "arn:", "http://",
        "http://127.0.0.1/schema.json", "http://127.0.0.1/subjects/", "http://127.0.0.1/subjects/a/b",
        "http://127.0.0.1/subjects/a/versions/0", "http://me:secret@127.0.0.1/subjects/a"}) {
    EXPECT_THAT([&] { connect_registry(bad, {}, clock, {}); }, fails_with(ErrorKind::InvalidArgument, "")) << bad;
  }
}

TEST(KplTest, SplitsAnAggregateAndLeavesAllElseWhole) {
  // A key, then two records, of which the second has a tag and a hash key's index.
  const std::string aggregate =
      "\xF3\x89\x9A\xC2\x0A\x01\x6B\x1A\x06\x08\x00\x1A\x02\x7B\x7D\x1A\x12\x08\x00\x10\x00\x1A\x07\x7B"
      "\x22\x61\x22\x3A\x31\x7D\x22\x03\x0A\x01\x74\x4F\xBD\x22\x59\xEE\x43\x24\x8E\x03\xC0\xF6\x49\x10"
      "\xC3\xF4\x00"s;
  EXPECT_THAT(split_aggregate(aggregate), Optional(ElementsAre("{}", R"({"a":1})")));
  for (std::size_t at = 0; at < aggregate.size(); ++at) {
    std::string damaged = aggregate;
    ++damaged[at];
    EXPECT_EQ(split_aggregate(damaged), std::nullopt);
    EXPECT_EQ(split_aggregate(aggregate.substr(0, at)), std::nullopt);
  }
  // The checksum holds, but a record is longer than the message.
  EXPECT_EQ(split_aggregate(
                "\xF3\x89\x9A\xC2\x1A\x7F\x7B\x7D\xEE\x7E\xA8\xBC\x8E\xD1\x76\xA7\x05\x79\x37\xBB\xD4\x4D\xA1\xAC"s),
            std::nullopt);
}

std::string zlib_of(const std::string& text) {
  arrow::util::GZipCodecOptions options;
  options.gzip_format = arrow::util::GZipFormat::ZLIB;
  const auto codec = *arrow::util::Codec::Create(arrow::Compression::GZIP, options);
  const auto* input = reinterpret_cast<const std::uint8_t*>(text.data());
  std::string packed(text.size() + 100, '\0');
  packed.resize(static_cast<std::size_t>(
      *codec->Compress(std::ssize(text), input, std::ssize(packed), reinterpret_cast<std::uint8_t*>(packed.data()))));
  return packed;
}

// "VERSION JSON", or the code of the rejection.
std::string outcome_of(const std::expected<Frame, Rejection>& frame) {
  if (!frame) return std::string(to_string(frame.error().code));
  return (frame->version.empty() ? "none" : version_text(frame->version)) + " " + std::string(frame->json);
}

TEST(FramingTest, Glue) {
  std::string scratch;
  const auto read = [&](const std::string& record) { return outcome_of(read_glue_frame(record, scratch)); };
  EXPECT_EQ(read("{}"), "none {}");
  EXPECT_EQ(read("\3\0"s + kVersionId + "{}"), "01234567-89ab-cdef-0123-456789abcdef {}");
  EXPECT_EQ(read("\3\5" + kVersionId + zlib_of("{}")), "01234567-89ab-cdef-0123-456789abcdef {}");
  EXPECT_EQ(read("\3\0"s + kVersionId.substr(1)), "DESERIALIZATION_ERROR");
  EXPECT_EQ(read("\3\7" + kVersionId + "{}"), "DESERIALIZATION_ERROR");
  EXPECT_EQ(read("\3\5" + kVersionId + zlib_of("{}").substr(0, 6)), "DESERIALIZATION_ERROR");
  EXPECT_EQ(read("\3\5" + kVersionId + zlib_of(std::string(kMaxRecordBytes + 1, ' '))), "TOO_LARGE");
}

TEST(FramingTest, Confluent) {
  EXPECT_EQ(outcome_of(read_confluent_frame("{}", "")), "none {}");
  EXPECT_EQ(outcome_of(read_confluent_frame("\0\0\0\1\x82{}"s, "")), "386 {}");
  EXPECT_EQ(outcome_of(read_confluent_frame("\1" + kVersionId + "{}", "")), "01234567-89ab-cdef-0123-456789abcdef {}");
  EXPECT_EQ(outcome_of(read_confluent_frame("{}", "\1" + kVersionId)), "01234567-89ab-cdef-0123-456789abcdef {}");
  EXPECT_EQ(outcome_of(read_confluent_frame("\0\0\0"s, "")), "DESERIALIZATION_ERROR");
  EXPECT_EQ(outcome_of(read_confluent_frame("{}", "\1short")), "DESERIALIZATION_ERROR");
}

TEST(VersionCacheTest, RemembersAnswersButNoOutage) {
  const SystemClock clock;
  std::vector<std::string> asked;
  VersionCache cache(clock, [&](std::string_view id) -> std::optional<std::string> {
    asked.emplace_back(id);
    if (id == "down") throw Error(ErrorKind::Io, "no answer");
    if (id == "good") return std::nullopt;
    return "unknown";
  });
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(cache.json_of(Frame{"good", "{}"}).value(), "{}");
    EXPECT_EQ(cache.json_of(Frame{"evil", "{}"}).error().code, RejectionCode::InvalidSchema);
    EXPECT_THAT([&] { return cache.json_of(Frame{"down", "{}"}); }, fails_with(ErrorKind::Io, "no answer"));
  }
  EXPECT_THAT(asked, ElementsAre("good", "evil", "down", "down"));
}

}  // namespace
}  // namespace frazil::stream
