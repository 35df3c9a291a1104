#pragma once

#include <optional>
#include <string>

#include "catalog/catalog.h"

namespace frazil::catalog {

// A catalog's record of where each table's metadata file is. It serves even where that file cannot be read. Names are
// as the catalog spells them.
class MetadataPointers {
 public:
  virtual ~MetadataPointers() = default;

  // Nothing if there is no such table, and empty if the catalog does not say.
  virtual std::optional<std::string> find_pointer(const TableName& name) = 0;
  // Makes the name stand for the table in another file, in one step. Throws UndefinedTable and, if the catalog can
  // tell, LostRace when the pointer is no longer `from`.
  virtual void move_pointer(const TableName& name, const std::string& from, const std::string& to) = 0;
};

// Null if the catalog does not show them.
inline MetadataPointers* pointers_of(Catalog& catalog) { return dynamic_cast<MetadataPointers*>(&catalog); }

}  // namespace frazil::catalog
