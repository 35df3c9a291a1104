// How COPY cuts text into records, and records into values.

#include <algorithm>

#include "engine/copy/byte_streams.h"
#include "engine/copy/json_cells.h"
#include "engine/copy/line_cells.h"
#include "engine/copy/record_reader.h"
#include "engine/copy/row_format.h"
#include "fuzzer.h"

namespace frazil::fuzz {
namespace {

using namespace engine;

const std::vector<CopyOptions> kFormats{{.format = CopyFormat::Csv},
                                        {.format = CopyFormat::Csv, .delimiter = ";", .escape = "\\"},
                                        {.format = CopyFormat::Text},
                                        {.format = CopyFormat::Delimited, .backslashes = true},
                                        {.format = CopyFormat::Delimited, .backslashes = true, .quoted = true},
                                        {.format = CopyFormat::Json}};

CopyInput in_pieces(std::string_view text, std::size_t size) {
  return [text, size]() mutable {
    const std::string_view piece = text.substr(0, size);
    text.remove_prefix(piece.size());
    return std::string(piece);
  };
}

// A line that COPY writes of these values is read as the same.
void check_written(const std::vector<Cell>& cells, const CopyOptions& options) noexcept {
  Batch batch{.rows = 1};
  for (const Cell& cell : cells) batch.columns.push_back({{!cell.has_value()}, std::vector{std::string(cell.text)}});
  std::string line;
  RowFormat(std::vector<Column>(cells.size()), options).append_row(line, batch, 0);

  const Dialect dialect = dialect_of(options);
  RecordReader reader("written", in_pieces(line, line.size()));
  CellStore store;
  std::vector<Cell> again;
  split_line(reader.next_line(dialect).value_or(Record{}).text, dialect, store, again);
  expect(std::ranges::equal(cells, again,
                            [](const Cell& a, const Cell& b) { return a.kind == b.kind && a.text == b.text; }));
  expect(!reader.next_line(dialect));
}

void check_written(const Cell& object) noexcept {
  std::string text;
  append_json_text(text, object);
  CellStore store;
  expect(parse_json(text, store).items.size() == object.items.size());
}

}  // namespace

void run(Input& in) {
  const CopyOptions& options = kFormats[in.choice(kFormats.size())];
  const unsigned piece_size = in.choice(64) + 1;
  RecordReader reader("input", as_utf8(in_pieces(in.rest(), piece_size), std::nullopt));
  CellStore store;
  if (options.format == CopyFormat::Json) {
    while (const std::optional record = reader.next_object()) check_written(parse_json(record->text, store));
    return;
  }
  const Dialect dialect = dialect_of(options);
  std::vector<Cell> cells;
  while (const std::optional record = reader.next_line(dialect)) {
    split_line(record->text, dialect, store, cells);
    check_written(cells, options);
  }
}

std::vector<std::string> seeds() {
  using namespace std::string_literals;
  std::vector<std::string> seeds;
  for (unsigned format = 0; format < kFormats.size(); ++format) {
    for (const std::string& text : {"a, \"b\"\"\n\";\\N\t\\x41\\\n|'c'\r\n,\r"s, "\xFF\xFE"s + "a\0,\0\n\0"s,
                                    R"([{"a": [1.5, null, "\u00e9}"]}, {}])"s}) {
      seeds.push_back(input_of({format, 2}, {text}));
    }
  }
  return seeds;
}

}  // namespace frazil::fuzz
