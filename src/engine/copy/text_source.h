#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/copy/record_reader.h"
#include "engine/copy/target.h"

namespace frazil::engine {

inline constexpr const char* kClientSource = "STDIN";

// How the records of one file map to the target's columns.
struct FileShape {
  std::string source;  // the path, or kClientSource
  CopyOptions options;
  Dialect dialect;
  // The rest is for CSV and text.
  ColumnMap columns;
  // Whether a field that fills no column may hold a value: it may if the header names it and the statement does not.
  bool has_unwanted_fields = false;
  // The line of the first record, if that was taken for a row although it may have been meant as a header.
  std::optional<std::int64_t> doubtful_line;
};

// Records that one thread turns into rows while another reads on.
struct RecordBatch {
  struct Entry {
    std::size_t end = 0;  // in `text`
    std::int64_t line = 0;
  };

  std::shared_ptr<const FileShape> shape;
  std::string text;
  std::vector<Entry> entries;

  std::string_view record(std::size_t index) const {
    const std::size_t begin = index == 0 ? 0 : entries[index - 1].end;
    return std::string_view(text).substr(begin, entries[index].end - begin);
  }
};

// One file of CSV, text or JSON, or the client's stream. For one thread at a time.
class TextSource {
 public:
  // Reads the header, if there is one. The target outlives the source.
  TextSource(const std::string& source, CopyInput bytes, const CopyOptions& options, const CopyTarget& target);

  // Replaces the batch's records with the next ones, up to a vector's worth. False if there are no more.
  bool read(RecordBatch& batch);

 private:
  void read_delimiter_line();
  void read_header(const CopyOptions& options);
  void check_is_row(const Record& record) const;
  // The next record that holds a row.
  std::optional<Record> next();
  std::optional<Record> next_line();

  const CopyTarget& target_;
  std::shared_ptr<FileShape> shape_;
  RecordReader reader_;
  std::optional<Record> first_;  // read in search of a header, and found to be a row
  std::string header_;           // if it was recognized, and not declared
  bool blank_is_row_;
};

}  // namespace frazil::engine
