#include "storage/object_store.h"

#include <optional>

#include "base/error.h"

namespace frazil::storage {

// One file that cannot be removed is no reason to keep the others.
void ObjectStore::remove_all(std::span<const std::string> locations) {
  std::optional<Error> failure;
  for (const std::string& location : locations) {
    try {
      remove(location);
    } catch (const Error& error) {
      if (!failure) failure = error;
    }
  }
  if (failure) throw *std::move(failure);
}

void ObjectStore::list_named(const std::string& folder, std::string_view start, const Visitor& visit) {
  const std::string prefix = (folder.ends_with('/') ? folder : folder + '/') + std::string(start);
  list(folder, [&](const ObjectInfo& file) { return !file.location.starts_with(prefix) || visit(file); });
}

std::unique_ptr<OutputFile> ObjectStore::replace(const std::string& location) {
  remove(location);
  return create(location);
}

std::string ObjectStore::get(const std::string& location) {
  const auto file = open(location);
  std::string bytes(static_cast<std::size_t>(file->size()), '\0');
  file->read_at(0, bytes);
  return bytes;
}

void ObjectStore::put(const std::string& location, std::string_view bytes) {
  const auto file = create(location);
  file->write(bytes);
  file->close();
}

bool ObjectStore::exists(const std::string& location) {
  try {
    open_latest(location);
    return true;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::FileNotFound) throw;
    return false;
  }
}

}  // namespace frazil::storage
