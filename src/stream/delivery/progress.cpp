#include "stream/delivery/progress.h"

#include <utility>

#include "base/number_text.h"
#include "base/utf8.h"
#include "iceberg/json_reader.h"
#include "iceberg/json_writer.h"
#include "iceberg/time_text.h"
#include "stream/source/connect.h"

namespace frazil::stream {
namespace {

constexpr const char* kIdentityProperty = "frazil.stream.identity";
constexpr const char* kArrivedProperty = "frazil.stream.arrived-ms";
constexpr std::string_view kPositionPrefix = "frazil.stream.position.";
constexpr const char* kTurnProperty = "frazil.stream.ingest-turn-ms";
constexpr const char* kTotalsProperty = "frazil.stream.totals";
constexpr const char* kGapsProperty = "frazil.stream.gaps";
constexpr std::size_t kMaxGaps = 20;

void read_json_property(const iceberg::Properties& properties, const char* key,
                        const std::function<void(const iceberg::Json&)>& read) {
  const auto found = properties.find(key);
  try {
    if (found != properties.end()) iceberg::read_json(found->second, read);
  } catch (const Error& error) {
    throw error.in(std::string("table property ") + key);
  }
}

}  // namespace

std::optional<std::string> Progress::position(const std::string& shard) const {
  const auto found = positions.find(shard);
  return found == positions.end() ? std::nullopt : std::optional(found->second);
}

bool Progress::is_of_another_source(const std::string& present_identity) const {
  return !identity.empty() && is_another_source(identity, present_identity);
}

void Progress::start_over(std::string new_identity) {
  identity = std::move(new_identity);
  arrived_ms = 0;
  std::erase_if(positions, [](const auto& position) { return position.first != kFilesShard; });
}

Progress read_progress(const iceberg::Properties& properties) {
  Progress progress;
  for (const auto& [key, value] : properties) {
    if (key == kIdentityProperty) progress.identity = value;
    if (key == kArrivedProperty) progress.arrived_ms = parse_number<std::int64_t>(value).value_or(0);
    if (key.starts_with(kPositionPrefix)) progress.positions.emplace(key.substr(kPositionPrefix.size()), value);
  }
  return progress;
}

void write_progress(const Progress& progress, iceberg::Properties& properties) {
  std::erase_if(properties, [](const auto& property) {
    const std::string& key = property.first;
    return key == kIdentityProperty || key == kArrivedProperty || key.starts_with(kPositionPrefix);
  });
  if (!progress.identity.empty()) properties.emplace(kIdentityProperty, progress.identity);
  if (progress.arrived_ms != 0) properties.emplace(kArrivedProperty, std::to_string(progress.arrived_ms));
  for (const auto& [shard, position] : progress.positions) {
    properties.emplace(std::string(kPositionPrefix) + shard, position);
  }
}

void begin_turn(std::int64_t until_ms, iceberg::Properties& properties) {
  properties.insert_or_assign(kTurnProperty, std::to_string(until_ms));
}

void end_turn(iceberg::Properties& properties) { properties.erase(kTurnProperty); }

bool is_turn_of_ingest(const iceberg::Properties& properties, std::int64_t now_ms) {
  const std::int64_t until_ms =
      iceberg::find_property(properties, kTurnProperty).and_then(parse_number<std::int64_t>).value_or(0);
  // One that was taken by a wrong clock must not hold up the stream for good.
  return now_ms < until_ms && until_ms <= now_ms + (2 * kMaxTurnMs);
}

Totals read_totals(const iceberg::Properties& properties) {
  Totals totals;
  read_json_property(properties, kTotalsProperty, [&](const iceberg::Json& json) {
    iceberg::JsonObject object(json);
    const auto number = [&](std::string_view key) { return object.or_empty(key, iceberg::as_long); };
    totals = {.rows = number("rows"),
              .dead_letters = number("dead-letters"),
              .bytes = number("bytes"),
              .commits = number("commits"),
              .dropped_fields = {.others = number("other-dropped-fields")},
              .committed_ms = number("committed-ms"),
              .waited_ms = number("waited-ms")};
    if (const iceberg::Json* dropped = object.find("dropped-fields")) {
      iceberg::for_each_member(*dropped, [&](const std::string& name, const iceberg::Json& count) {
        totals.dropped_fields.add(name, iceberg::as_long(count));
      });
    }
  });
  return totals;
}

void write_totals(const Totals& totals, iceberg::Properties& properties) {
  DroppedFields dropped{.others = totals.dropped_fields.others};
  for (const auto& [name, count] : totals.dropped_fields.by_name) dropped.add(storable(name), count);
  iceberg::JsonWriter out;
  out.begin_object();
  out.member("rows", totals.rows);
  out.member("dead-letters", totals.dead_letters);
  out.member("bytes", totals.bytes);
  out.member("commits", totals.commits);
  out.member("dropped-fields", dropped.by_name);
  out.member("other-dropped-fields", dropped.others);
  out.member("committed-ms", totals.committed_ms);
  out.member("waited-ms", totals.waited_ms);
  out.end_object();
  properties.insert_or_assign(kTotalsProperty, std::move(out).finish());
}

std::vector<std::string> read_gaps(const iceberg::Properties& properties) {
  std::vector<std::string> gaps;
  read_json_property(properties, kGapsProperty,
                     [&](const iceberg::Json& json) { gaps = iceberg::list_of(iceberg::as_string)(json); });
  return gaps;
}

void record_gap(std::int64_t now_ms, const std::string& what, iceberg::Properties& properties) {
  std::vector<std::string> gaps = read_gaps(properties);
  gaps.push_back(iceberg::to_iso_text(iceberg::TypeId::Timestamptz, now_ms * 1000) + " " + storable(what));
  if (gaps.size() > kMaxGaps) gaps.erase(gaps.begin());
  properties.insert_or_assign(kGapsProperty, iceberg::json_text_of(gaps));
}

std::string storable(std::string text) {
  for (std::size_t at = valid_utf8_size(text); at < text.size();) {
    text[at] = '?';
    at += valid_utf8_size(std::string_view(text).substr(at));
  }
  return text;
}

}  // namespace frazil::stream
