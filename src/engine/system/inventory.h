#pragma once

#include <mutex>

#include "engine/duck.h"
#include "engine/system/directory.h"

namespace frazil::engine {

// The number that PostgreSQL's catalog knows an object by.
using ObjectId = std::int64_t;

// A session's schemas and relations as one statement sees them, each with an id. Names are listed when they are first
// asked for, and a table's metadata is read only if the statement needs it. What cannot be read is left out, so that
// one damaged table or one catalog that is down hides nothing else. Safe on the statement's threads.
class Inventory final : public duckdb::ClientContextState {
 public:
  struct Relation {
    ListedRelation listed;
    ObjectId schema_id = 0;
    bool is_temp = false;
    bool is_visible = false;  // its name alone means it
  };

  struct Names {
    std::map<ObjectId, ListedSchema> schemas;
    std::map<ObjectId, Relation> relations;
  };

  static Inventory& of(ClientContext& context);
  explicit Inventory(ClientContext& context) : context_(context) {}

  void attach(const Directory& directory) { directory_ = &directory; }
  // Throws Unsupported on a connection that serves no session.
  const Directory& directory() const;

  const Names& names();
  // Null if there is none.
  const Relation* find(ObjectId id);
  // Empty if there is no such relation, or it cannot be read.
  const RelationFacts& facts(ObjectId id);

  void QueryBegin(ClientContext& /*context*/) override { forget(); }
  void QueryEnd() override { forget(); }

 private:
  void forget();
  void list_lake(Names& names) const;
  void list_temp(Names& names);

  ClientContext& context_;
  const Directory* directory_ = nullptr;
  std::mutex mutex_;  // guards all below, which only grow until the statement ends
  std::optional<Names> names_;
  std::map<ObjectId, RelationFacts> facts_;
};

}  // namespace frazil::engine
