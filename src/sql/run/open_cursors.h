#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "engine/result.h"

namespace frazil::sql {

// A session's cursors by name. One lasts as long as its transaction or, WITH HOLD, beyond its commit.
class OpenCursors {
 public:
  struct State;

  // Throws DuplicateCursor.
  void check_name_is_free(const std::string& name) const;
  void open(const std::string& name, std::unique_ptr<engine::Result> rows, bool with_hold, bool in_transaction);

  // These three throw UndefinedCursor.
  const std::vector<engine::Column>& columns(const std::string& name) const;
  // The next `count` rows, or all. They leave the cursor as they are read.
  std::unique_ptr<engine::Result> fetch(const std::string& name, std::optional<std::size_t> count) const;
  void close(const std::string& name);
  void close_if_open(const std::string& name) { cursors_.erase(name); }
  void close_all() { cursors_.clear(); }

  // Whether a commit must first read the rest of one's rows.
  bool needs_holding() const;
  void end_transaction(bool committed);

 private:
  const std::shared_ptr<State>& find(const std::string& name) const;

  std::map<std::string, std::shared_ptr<State>> cursors_;
};

}  // namespace frazil::sql
