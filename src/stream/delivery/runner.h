#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stream/delivery/leases.h"
#include "stream/delivery/pump.h"

namespace frazil::stream {

// One server's work on one streaming table: it watches the table and the source, and keeps a pump running on its
// portion of the shards. For one thread at a time.
class Runner {
 public:
  using Connect = std::function<std::unique_ptr<Source>(const catalog::Table&)>;

  // The budget must outlive it.
  Runner(Environment environment, MemoryBudget& budget, catalog::TableName name, Connect connect);

  // Does what is due, for a fraction of a second unless it commits or the source is slow. It throws nothing: trouble
  // shows in the report. Returns how long to rest before the next step.
  std::int64_t step(Portion portion);
  // Commits what was read, if it can: the source may no longer have it, as when a followed file was deleted.
  void finish();

  RunnerReport report() const;

 private:
  bool deliver(Portion portion);
  bool survey(const catalog::Table& table);
  void start_pump(const catalog::Table& table, const SourceLayout& layout, const std::vector<std::string>& shards);
  void advance_pump(Pump& pump);
  std::int64_t recover(const std::string& message, bool is_race);

  Environment environment_;
  MemoryBudget& budget_;
  catalog::TableName name_;
  Connect connect_;
  std::int64_t load_interval_ms_;  // while nothing calls for a look at the table
  std::int64_t loaded_ms_ = 0;

  std::shared_ptr<const Decoding> decoding_;
  std::unique_ptr<Source> source_;
  std::optional<SourceLayout> layout_;
  std::int64_t surveyed_ms_ = 0;
  std::vector<std::string> shards_;  // of the pump
  std::int64_t pump_started_ms_ = 0;
  std::unique_ptr<Pump> pump_;

  std::string paid_debts_;

  int failures_ = 0;  // in a row
  std::string error_;
  std::string survey_error_;
};

}  // namespace frazil::stream
