#pragma once

#include <utility>

#include "faults/fault_plan.h"
#include "storage/object_store.h"

namespace frazil::faults {

// Passes each call on to a real store, unless the plan fails it.
class FaultyStore final : public storage::ObjectStore {
 public:
  FaultyStore(ObjectStore& real, FaultPlan& plan) : real_(real), plan_(plan) {}

  std::unique_ptr<storage::InputFile> open(const std::string& location) override {
    return std::make_unique<Input>(plan_.pass(Call::Plain, [&] { return real_.open(location); }), plan_);
  }
  std::string get(const std::string& location) override {
    return plan_.pass(Call::Plain, [&] { return real_.get(location); });
  }
  std::unique_ptr<storage::OutputFile> create(const std::string& location) override {
    return std::make_unique<Output>(plan_.pass(Call::Plain, [&] { return real_.create(location); }), plan_);
  }
  void remove(const std::string& location) override {
    plan_.pass(Call::FileChange, [&] { real_.remove(location); });
  }
  void list(const std::string& folder, const Visitor& visit) override {
    plan_.pass(Call::Plain, [&] { real_.list(folder, visit); });
  }

 private:
  class Input final : public storage::InputFile {
   public:
    Input(std::unique_ptr<InputFile> real, FaultPlan& plan) : real_(std::move(real)), plan_(plan) {}

    std::int64_t size() const override { return real_->size(); }
    void read_at(std::int64_t offset, std::span<char> out) const override {
      plan_.pass(Call::Plain, [&] { real_->read_at(offset, out); });
    }

   private:
    std::unique_ptr<InputFile> real_;
    FaultPlan& plan_;
  };

  class Output final : public storage::OutputFile {
   public:
    Output(std::unique_ptr<OutputFile> real, FaultPlan& plan) : real_(std::move(real)), plan_(plan) {}

    void write(std::string_view bytes) override {
      plan_.pass(Call::Plain, [&] { real_->write(bytes); });
    }
    void close() override {
      plan_.pass(Call::FileChange, [&] { real_->close(); });
    }

   private:
    std::unique_ptr<OutputFile> real_;
    FaultPlan& plan_;
  };

  ObjectStore& real_;
  FaultPlan& plan_;
};

}  // namespace frazil::faults
