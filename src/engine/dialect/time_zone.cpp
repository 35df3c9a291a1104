#include "engine/dialect/time_zone.h"

#include <re2/re2.h>
#include <unicode/locid.h>
#include <unicode/strenum.h>
#include <unicode/timezone.h>

#include <map>

#include "base/error.h"
#include "base/text.h"
#include "engine/dialect/calendar.h"

namespace frazil::engine::dialect {
namespace {

constexpr std::int64_t kMicrosPerMinute = 60 * kMicrosPerSecond;

// Minutes east of UTC. Those that several parts of the world lay claim to, such as IST, are left out.
constexpr auto kZoneAbbreviations = std::to_array<std::pair<std::string_view, int>>({
    {"utc", 0},    {"gmt", 0},    {"uct", 0},    {"ut", 0},     {"z", 0},       {"wet", 0},     {"west", 60},
    {"bst", 60},   {"cet", 60},   {"met", 60},   {"wat", 60},   {"cest", 120},  {"mest", 120},  {"eet", 120},
    {"sast", 120}, {"eest", 180}, {"eat", 180},  {"msk", 180},  {"pkt", 300},   {"ict", 420},   {"hkt", 480},
    {"sgt", 480},  {"pht", 480},  {"awst", 480}, {"jst", 540},  {"kst", 540},   {"acst", 570},  {"aest", 600},
    {"acdt", 630}, {"aedt", 660}, {"nzst", 720}, {"nzdt", 780}, {"ndt", -150},  {"adt", -180},  {"art", -180},
    {"brt", -180}, {"nst", -210}, {"ast", -240}, {"edt", -240}, {"est", -300},  {"cdt", -300},  {"cst", -360},
    {"mdt", -360}, {"mst", -420}, {"pdt", -420}, {"pst", -480}, {"akdt", -480}, {"akst", -540}, {"hst", -600},
});

// ICU's names, by their lower-case forms.
const std::map<std::string, std::string>& zone_names() {
  static const auto names = [] {
    std::map<std::string, std::string> all;
    UErrorCode status = U_ZERO_ERROR;
    const std::unique_ptr<icu::StringEnumeration> ids(icu::TimeZone::createEnumeration(status));
    while (const char* id = ids ? ids->next(nullptr, status) : nullptr) {
      // It has three-letter names of its own making, by which IST is India and SST the Solomon Islands.
      const std::string_view name = id;
      if (name.size() != 3 || !name.ends_with('T')) all.emplace(to_lower(name), name);
    }
    return all;
  }();
  return names;
}

Error unknown_zone(std::string_view name) {
  return {ErrorKind::InvalidArgument, std::format("time zone \"{}\" is not known", name),
          "Use a name such as UTC or Europe/Paris."};
}

struct WrittenOffset {
  bool has_name = false;
  int minutes = 0;  // with the sign as it was written
};

std::optional<WrittenOffset> read_offset(std::string_view text) {
  static const RE2 form(R"(([A-Za-z_/]*) ?([+-]?)(\d\d?)(?::([0-5]\d))?(?::00)?(?i: ?hours?)?)");
  std::string name;
  std::string sign;
  int hours = 0;
  std::string minutes;
  if (!RE2::FullMatch(text, form, &name, &sign, &hours, &minutes) || hours > 24) return std::nullopt;
  const int total = (hours * 60) + (minutes.empty() ? 0 : std::stoi(minutes));
  return WrittenOffset{.has_name = !name.empty(), .minutes = sign == "-" ? -total : total};
}

// As a setting, the few abbreviations that are names too mean zones that keep summer time. The rest are refused,
// since DuckDB would take BST for Bangladesh.
std::string without_abbreviation(std::string_view name) {
  const std::string lower = to_lower(name);
  if (lower == "cet" || lower == "met") return "Europe/Brussels";
  if (lower == "eet") return "Europe/Athens";
  if (lower == "wet") return "Europe/Lisbon";
  const bool is_abbreviation = lower.size() == 3 && lower.ends_with('t');
  if (is_abbreviation && !std::string_view("gmt uct est mst hst").contains(lower)) throw unknown_zone(name);
  return std::string(name);
}

UDate to_icu_date(std::int64_t microseconds) { return static_cast<UDate>(floor_div(microseconds, 1000)); }

}  // namespace

struct TimeZone::Rules {
  std::unique_ptr<icu::TimeZone> zone;
};

TimeZone::TimeZone(std::string_view name) {
  if (const std::optional<int> minutes = abbreviated_offset(name)) {
    fixed_offset_ = *minutes * kMicrosPerMinute;
    return;
  }
  if (const auto known = zone_names().find(to_lower(name)); known != zone_names().end()) {
    rules_ = std::make_unique<Rules>();
    rules_->zone.reset(icu::TimeZone::createTimeZone(icu::UnicodeString::fromUTF8(known->second)));
  } else if (const std::optional<WrittenOffset> offset = read_offset(name)) {
    fixed_offset_ = -offset->minutes * kMicrosPerMinute;
  } else {
    throw unknown_zone(name);
  }
}

TimeZone::~TimeZone() = default;

std::int64_t TimeZone::offset(std::int64_t time, bool is_local) const {
  if (!rules_) return fixed_offset_;
  std::int32_t standard = 0;
  std::int32_t daylight = 0;
  UErrorCode status = U_ZERO_ERROR;
  // For a local time, ICU takes the offset from before a gap, and from after an overlap.
  rules_->zone->getOffset(to_icu_date(time), static_cast<UBool>(is_local), standard, daylight, status);
  return std::int64_t{standard + daylight} * 1000;
}

std::string TimeZone::abbreviation_at(std::int64_t instant) const {
  if (!rules_) {
    const auto minutes = static_cast<int>(fixed_offset_ / kMicrosPerMinute);
    return minutes == 0 ? "UTC" : std::format("GMT{:+}", minutes / 60);
  }
  const bool is_daylight = offset_at(instant) != std::int64_t{rules_->zone->getRawOffset()} * 1000;
  icu::UnicodeString name;
  std::string text;
  return rules_->zone->getDisplayName(static_cast<UBool>(is_daylight), icu::TimeZone::SHORT, icu::Locale::getUS(), name)
      .toUTF8String(text);
}

std::optional<int> abbreviated_offset(std::string_view name) {
  for (const auto& [abbreviation, minutes] : kZoneAbbreviations) {
    if (equals_ignoring_case(abbreviation, name)) return minutes;
  }
  return std::nullopt;
}

std::string session_zone_name(std::string_view setting) {
  const std::optional<WrittenOffset> offset = read_offset(setting);
  if (!offset) return without_abbreviation(setting);
  if (offset->minutes % 60 != 0) {
    throw Error(ErrorKind::InvalidArgument, "an offset from UTC must be whole hours",
                "Use a name such as Asia/Kolkata.");
  }
  // These names count westwards too.
  return std::format("Etc/GMT{:+}", (offset->has_name ? offset->minutes : -offset->minutes) / 60);
}

}  // namespace frazil::engine::dialect
