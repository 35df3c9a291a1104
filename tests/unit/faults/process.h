#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/sql_catalog.h"
#include "engine/engine.h"
#include "faults/faulty_catalog.h"
#include "faults/faulty_store.h"
#include "storage/local_store.h"
#include "support/scripted_catalog.h"

namespace frazil::faults {

// What a user can see of each table and view, by name.
using State = std::map<std::string, std::string>;

// Stands for one run of the program on a local warehouse, with a plan's faults in its store and its catalog.
class Process {
 public:
  Process(std::string warehouse, FaultPlan& plan, bool one_table_at_a_time);

  // Closes the warehouse, and forgets all that it has learnt of it. The next call starts it again.
  void stop() { parts_.reset(); }

  // Returns what the script copied to standard output.
  std::string sql(std::string_view script);
  void ingest(const std::string& table, const std::string& file);
  void push(const std::string& table, const std::string& key, const std::vector<std::string>& records);

  // The metadata file of each table and view.
  State entries();
  // It also expects `frazil check` to find no fault.
  State state();

 private:
  struct Parts {
    Parts(const std::string& warehouse, FaultPlan& plan, bool one_table_at_a_time);

    HastyClock clock;
    storage::LocalStore real_store;
    FaultyStore store;
    catalog::SqlCatalog real_catalog;
    FaultyCatalog catalog;
    table::Lake lake;
  };

  table::Lake& lake();

  std::string warehouse_;
  FaultPlan& plan_;
  bool one_table_at_a_time_;
  std::optional<Parts> parts_;
  // It takes longer to start than most writes to run, so it outlives a stop, and finds each new lake where the last
  // was.
  engine::Engine engine_;
};

}  // namespace frazil::faults
