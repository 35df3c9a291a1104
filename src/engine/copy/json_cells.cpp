#include "engine/copy/json_cells.h"

#include <nlohmann/json.hpp>

#include <format>
#include <vector>

#include "base/error.h"
#include "engine/text_form.h"

namespace frazil::engine {
namespace {

using Kind = Cell::Kind;

constexpr std::size_t kMaxDepth = 1000;
// A cell is twenty times the size of the shortest value.
constexpr std::size_t kMaxValues = 4'000'000;

class CellBuilder final : public nlohmann::json::json_sax_t {
 public:
  explicit CellBuilder(CellStore& store) : store_(store) {}

  Cell root() const { return open_cells_.front(); }

  bool null() override { return add(Kind::Null, {}); }
  bool boolean(bool value) override { return add(Kind::Literal, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add(Kind::Literal, std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(Kind::Literal, std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override { return add(Kind::Literal, text); }
  bool string(string_t& text) override { return add(Kind::Text, text); }
  bool key(string_t& text) override { return add(Kind::Text, text); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(Kind::Object); }
  bool end_array() override { return close(Kind::Array); }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& failure) override {
    // The library's own prefix counts lines from the start of the value, not of the file.
    const std::string_view message = failure.what();
    const std::size_t colon = message.find(": ");
    constexpr std::size_t kMaxQuoted = 200;
    throw Error(ErrorKind::BadCopyData,
                std::format("invalid JSON: {:.{}}", message.substr(colon == std::string_view::npos ? 0 : colon + 2),
                            kMaxQuoted));
  }

 private:
  void count_value() {
    if (++values_ <= kMaxValues) return;
    throw Error(ErrorKind::BadCopyData, std::format("the JSON has more than {} keys and values", kMaxValues));
  }

  bool add(Kind kind, std::string_view text) {
    count_value();
    open_cells_.push_back({.kind = kind, .text = store_.keep(text)});
    return true;
  }

  bool open() {
    count_value();
    if (starts_.size() == kMaxDepth) {
      throw Error(ErrorKind::BadCopyData, std::format("the JSON is nested more than {} deep", kMaxDepth));
    }
    starts_.push_back(open_cells_.size());
    return true;
  }

  bool close(Kind kind) {
    const Cell whole{.kind = kind, .items = store_.keep(std::span(open_cells_).subspan(starts_.back()))};
    open_cells_.resize(starts_.back());
    starts_.pop_back();
    open_cells_.push_back(whole);
    return true;
  }

  CellStore& store_;
  std::size_t values_ = 0;
  std::vector<Cell> open_cells_;     // the items so far of every array and object that is not yet closed
  std::vector<std::size_t> starts_;  // where those of each begin
};

}  // namespace

Cell parse_json(std::string_view text, CellStore& store) {
  CellBuilder builder(store);
  nlohmann::json::sax_parse(text, &builder);
  return builder.root();
}

void append_json_text(std::string& out, const Cell& cell) {
  if (cell.kind == Kind::Text) {
    append_json_string(out, cell.text);
  } else if (!cell.is_nested()) {
    out += cell.has_value() ? cell.text : "null";
  } else {
    const bool is_object = cell.kind == Kind::Object;
    out += is_object ? '{' : '[';
    for (std::size_t i = 0; i < cell.items.size(); ++i) {
      if (i > 0) out += is_object && i % 2 == 1 ? ':' : ',';
      append_json_text(out, cell.items[i]);
    }
    out += is_object ? '}' : ']';
  }
}

}  // namespace frazil::engine
