#include "iceberg/view.h"

#include <algorithm>
#include <format>
#include <utility>

#include "base/error.h"
#include "base/number_text.h"
#include "base/text.h"
#include "iceberg/add_or_reuse.h"

namespace frazil::iceberg {
namespace {

constexpr const char* kKeptVersionsProperty = "version.history.num-entries";
constexpr std::size_t kDefaultKeptVersions = 10;

[[noreturn]] void refuse_view_update(std::string message) {
  throw Error(ErrorKind::InvalidArgument, std::move(message));
}

bool same_but_for_time(ViewVersion one, const ViewVersion& other) {
  one.timestamp_ms = other.timestamp_ms;
  return one == other;
}

class ViewUpdater {
 public:
  ViewUpdater(ViewMetadata& view, std::int64_t now_ms) : view_(view), now_ms_(now_ms) {}

  void operator()(const AssignUuid& update) {
    if (!view_.view_uuid.empty() && view_.view_uuid != update.uuid) refuse_view_update("a view's UUID cannot change");
    view_.view_uuid = update.uuid;
  }

  void operator()(const UpgradeFormatVersion& update) {
    if (update.format_version == kViewFormatVersion) return;
    refuse_view_update(std::format("a view's format version must be {}", kViewFormatVersion));
  }

  void operator()(const AddSchema& update) {
    last_schema_id_ = add_or_reuse(view_.schemas, update.schema, &Schema::schema_id, 0);
  }

  void operator()(const AddViewVersion& update) {
    ViewVersion version = update.version;
    if (version.schema_id == kLastAdded) version.schema_id = last_schema_id_;
    if (!std::ranges::contains(view_.schemas, version.schema_id, &Schema::schema_id)) {
      refuse_view_update(std::format("the view has no schema with id {}", version.schema_id));
    }
    for (const ViewRepresentation& query : version.representations) {
      if (query.type != "sql" || version.find(query.dialect) == &query) continue;
      // In the words of Iceberg's own catalogs.
      refuse_view_update("Invalid view version: Cannot add multiple queries for dialect " + query.dialect);
    }
    last_version_id_ = add_or_reuse(view_.versions, std::move(version), &ViewVersion::version_id, 1, same_but_for_time);
  }

  void operator()(const SetCurrentViewVersion& update) {
    const int id = update.version_id == kLastAdded ? last_version_id_ : update.version_id;
    if (!std::ranges::contains(view_.versions, id, &ViewVersion::version_id)) {
      refuse_view_update(std::format("the view has no version with id {}", id));
    }
    if (std::exchange(view_.current_version_id, id) != id) view_.version_log.push_back({now_ms_, id});
  }

  void operator()(const SetLocation& update) { view_.location = update.location; }

  void operator()(const SetProperties& update) {
    for (const auto& [key, value] : update.updates) view_.properties[key] = value;
  }

  void operator()(const RemoveProperties& update) {
    for (const std::string& key : update.keys) view_.properties.erase(key);
  }

 private:
  ViewMetadata& view_;
  std::int64_t now_ms_;
  int last_schema_id_ = kLastAdded;
  int last_version_id_ = kLastAdded;
};

std::size_t versions_to_keep(const Properties& properties) {
  const auto chosen = properties.find(kKeptVersionsProperty);
  if (chosen == properties.end()) return kDefaultKeptVersions;
  const std::size_t count = parse_number<std::size_t>(chosen->second).value_or(0);
  if (count == 0) refuse_view_update(std::format("view property '{}' must be a positive number", chosen->first));
  return count;
}

void expire_versions(ViewMetadata& view) {
  std::ranges::sort(view.versions, {}, &ViewVersion::version_id);
  for (const std::size_t kept = versions_to_keep(view.properties); view.versions.size() > kept;) {
    view.versions.erase(view.versions.begin() + (view.versions[0].version_id == view.current_version_id ? 1 : 0));
  }
  // A log with a gap would name the wrong version for the time in it, so all before a gap goes too.
  const auto expired = std::ranges::find_last_if(view.version_log, [&](const ViewLogEntry& entry) {
    return !std::ranges::contains(view.versions, entry.version_id, &ViewVersion::version_id);
  });
  if (!expired.empty()) view.version_log.erase(view.version_log.begin(), expired.begin() + 1);
  std::erase_if(view.schemas, [&](const Schema& schema) {
    return !std::ranges::contains(view.versions, schema.schema_id, &ViewVersion::schema_id);
  });
}

}  // namespace

const ViewRepresentation* ViewVersion::find(std::string_view dialect) const {
  const auto found = std::ranges::find_if(representations, [&](const ViewRepresentation& query) {
    return query.type == "sql" && equals_ignoring_case(query.dialect, dialect);
  });
  return found == representations.end() ? nullptr : &*found;
}

const ViewVersion& ViewMetadata::version() const {
  const auto found = std::ranges::find(versions, current_version_id, &ViewVersion::version_id);
  if (found != versions.end()) return *found;
  throw Error(ErrorKind::Corrupt, std::format("the current version, {}, is missing", current_version_id));
}

const Schema& ViewMetadata::schema() const {
  const auto found = std::ranges::find(schemas, version().schema_id, &Schema::schema_id);
  if (found != schemas.end()) return *found;
  throw Error(ErrorKind::Corrupt, std::format("the current schema, {}, is missing", version().schema_id));
}

ViewMetadata apply_view_updates(const ViewMetadata* base, std::span<const ViewUpdate> updates, std::int64_t now_ms) {
  ViewMetadata view = base != nullptr ? *base : ViewMetadata{};
  ViewUpdater updater(view, now_ms);
  for (const ViewUpdate& update : updates) std::visit(updater, update);
  if (view.view_uuid.empty() || view.location.empty() ||
      !std::ranges::contains(view.versions, view.current_version_id, &ViewVersion::version_id)) {
    refuse_view_update("a view needs a UUID, a location and a current version");
  }
  expire_versions(view);
  return view;
}

}  // namespace frazil::iceberg
