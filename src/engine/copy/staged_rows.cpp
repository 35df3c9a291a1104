#include "engine/copy/staged_rows.h"

#include <duckdb/common/hive_partitioning.hpp>

#include "base/random.h"
#include "base/text.h"
#include "engine/duck.h"
#include "engine/text_form.h"

namespace frazil::engine {

StagedRows::StagedRows(Connection& connection, const std::string& query,
                       const std::vector<std::string>& partition_columns, bool keeps_partition_columns)
    : connection_(connection),
      columns_(partition_columns),
      table_(quote_name("frazil_unload_" + random_uuid())),
      keeps_keys_(keeps_partition_columns) {
  for (const std::string& column : columns_) keys_ += quote_name(column) + ", ";
  rows_ = connection_.execute({std::format(R"(CREATE TEMP TABLE {} AS
      SELECT * EXCLUDE ("#given"), row_number() OVER (ORDER BY {}"#given") - 1 AS "#row"
      FROM (SELECT *, row_number() OVER () AS "#given" FROM ({})) ORDER BY "#row")",
                                           table_, keys_, "\n" + query + "\n")});
}

std::vector<StagedRows::Partition> StagedRows::partitions() const {
  if (columns_.empty()) return {{.end = rows_}};
  const auto groups =
      connection_.query({std::format(R"(SELECT {}count(*) FROM {} GROUP BY ALL ORDER BY min("#row"))", keys_, table_)});
  std::vector<Partition> partitions;
  std::int64_t next = 0;
  while (const std::optional<Batch> batch = groups->next()) {
    for (std::size_t row = 0; row < batch->rows; ++row) {
      Partition& partition = partitions.emplace_back(Partition{.first = next});
      partition.end = next += value_at<std::int64_t>(batch->columns.back(), row);
      for (std::size_t i = 0; i < columns_.size(); ++i) {
        std::string text = batch->columns[i].nulls[row] ? "__HIVE_DEFAULT_PARTITION__" : "";
        if (text.empty()) append_text(text, groups->columns()[i].type, batch->columns[i], row);
        partition.folder +=
            duckdb::HivePartitioning::Escape(columns_[i]) + "=" + duckdb::HivePartitioning::Escape(text) + "/";
      }
    }
  }
  return partitions;
}

std::string StagedRows::query(std::int64_t first, std::int64_t end) const {
  return std::format(R"(SELECT * EXCLUDE ({}"#row") FROM {} WHERE "#row" >= {} AND "#row" < {} ORDER BY "#row")",
                     keeps_keys_ ? "" : keys_, table_, first, end);
}

void StagedRows::drop() { connection_.execute({"DROP TABLE " + table_}); }

}  // namespace frazil::engine
