#pragma once

#include <utility>

#include "catalog/catalog.h"
#include "catalog/view_catalog.h"
#include "faults/fault_plan.h"

namespace frazil::faults {

// Passes each call on to a real catalog that keeps views, unless the plan fails it.
class FaultyCatalog final : public catalog::Catalog, public catalog::ViewCatalog {
 public:
  using Name = catalog::TableName;

  // With `one_at_a_time`, it is like Glue, and takes no commit of several tables.
  FaultyCatalog(Catalog& real, FaultPlan& plan, bool one_at_a_time)
      : real_(real), plan_(plan), one_at_a_time_(one_at_a_time) {}

  void check_writable() override { real_.check_writable(); }
  bool commits_tables_together() override { return !one_at_a_time_; }
  ViewCatalog* views() override { return this; }

  std::vector<std::string> list_schemas() override {
    return plan_.pass(Call::Plain, [&] { return real_.list_schemas(); });
  }
  std::optional<std::string> find_schema(const std::string& schema) override {
    return plan_.pass(Call::Plain, [&] { return real_.find_schema(schema); });
  }
  void create_schema(const std::string& schema) override {
    plan_.pass(Call::Commit, [&] { real_.create_schema(schema); });
  }
  void drop_schema(const std::string& schema) override {
    plan_.pass(Call::Commit, [&] { real_.drop_schema(schema); });
  }
  iceberg::Properties schema_properties(const std::string& schema) override {
    return plan_.pass(Call::Plain, [&] { return real_.schema_properties(schema); });
  }
  void update_schema_properties(const std::string& schema, const iceberg::Properties& updates,
                                std::span<const std::string> removals) override {
    plan_.pass(Call::Commit, [&] { real_.update_schema_properties(schema, updates, removals); });
  }

  std::vector<Name> list_tables(const std::string& schema) override {
    return plan_.pass(Call::Plain, [&] { return real_.list_tables(schema); });
  }
  std::optional<catalog::Table> load_table(const Name& name) override {
    return plan_.pass(Call::Plain, [&] { return real_.load_table(name); });
  }
  catalog::Table register_table(const Name& name, const std::string& file) override {
    return plan_.pass(Call::Commit, [&] { return real_.register_table(name, file); });
  }
  void rename_table(const Name& from, const Name& to) override {
    plan_.pass(Call::Commit, [&] { real_.rename_table(from, to); });
  }
  void drop_table(const Name& name) override {
    plan_.pass(Call::Commit, [&] { real_.drop_table(name); });
  }
  std::vector<catalog::Table> commit(std::span<const catalog::TableCommit> commits) override {
    if (one_at_a_time_ && commits.size() > 1) throw Error(ErrorKind::Unsupported, "one table at a time");
    return plan_.pass(Call::Commit, [&] { return real_.commit(commits); });
  }

  std::vector<Name> list_views(const std::string& schema) override {
    return plan_.pass(Call::Plain, [&] { return real_.views()->list_views(schema); });
  }
  std::optional<catalog::View> load_view(const Name& name) override {
    return plan_.pass(Call::Plain, [&] { return real_.views()->load_view(name); });
  }
  catalog::View create_view(const Name& name, iceberg::ViewMetadata metadata) override {
    return plan_.pass(Call::Commit, [&] { return real_.views()->create_view(name, std::move(metadata)); });
  }
  catalog::View replace_view(const catalog::View& base, iceberg::ViewMetadata metadata) override {
    return plan_.pass(Call::Commit, [&] { return real_.views()->replace_view(base, std::move(metadata)); });
  }
  void rename_view(const Name& from, const Name& to) override {
    plan_.pass(Call::Commit, [&] { real_.views()->rename_view(from, to); });
  }
  void drop_view(const Name& name) override {
    plan_.pass(Call::Commit, [&] { real_.views()->drop_view(name); });
  }

 private:
  Catalog& real_;
  FaultPlan& plan_;
  bool one_at_a_time_;
};

}  // namespace frazil::faults
