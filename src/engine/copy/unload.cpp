#include "engine/copy/unload.h"

#include <set>

#include "base/error.h"
#include "engine/connection.h"
#include "engine/copy/file_search.h"
#include "engine/copy/manifest.h"
#include "engine/copy/staged_rows.h"
#include "engine/errors.h"

namespace frazil::engine {
namespace {

std::string usual_extension(const CopyOptions& options) {
  if (options.format == CopyFormat::Parquet) return ".parquet";
  std::string format = options.format == CopyFormat::Json ? ".json" : "";
  if (!options.compression) return format;
  return format + (options.compression == CopyCompression::Gzip ? ".gz" : ".zst");
}

class Unloading {
 public:
  Unloading(Connection& connection, const CopyTo& statement)
      : connection_(connection),
        files_(duckdb::FileSystem::GetFileSystem(connection.context())),
        statement_(statement),
        layout_(statement.options.layout.value_or(UnloadLayout{})),
        prefix_(statement.path + (layout_.partition_columns.empty() || statement.path.ends_with('/') ? "" : "/")) {}

  std::int64_t run() {
    if (layout_.partition_columns.empty() && !layout_.max_file_bytes) {
      claim(prefix_);
      note_columns(statement_.query);
      written_.push_back(write(statement_.query, name_of(prefix_, 0)));
    } else {
      write_partitions();
    }
    if (statement_.options.manifest) write_manifest();
    std::int64_t rows = 0;
    for (const UnloadedFile& file : written_) {
      found_.erase(file.path);
      rows += file.records;
    }
    if (layout_.cleans) std::ranges::for_each(found_, [&](const std::string& path) { files_.RemoveFile(path); });
    return rows;
  }

  void remove_added_files() {
    for (const std::string& path : added_) {
      try {
        files_.TryRemoveFile(path);
      } catch (const std::exception&) {
        return;  // the export's own error says more
      }
    }
  }

 private:
  void note_columns(const std::string& query) {
    if (layout_.verbose_manifest) columns_ = connection_.describe({query}).columns;
  }

  std::string name_of(const std::string& prefix, std::size_t number) const {
    const std::string extension = layout_.extension ? "." + *layout_.extension : usual_extension(statement_.options);
    return layout_.is_serial ? std::format("{}{:03}{}", prefix, number, extension)
                             : std::format("{}0000_part_{:02}{}", prefix, number, extension);
  }

  // Looks at what lies under a prefix before anything is written there.
  void claim(const std::string& prefix) {
    const std::size_t name_start = prefix.rfind('/') + 1;
    for (const std::string& path : files_with_prefix(files_, prefix)) {
      if (!layout_.overwrites && !layout_.cleans) {
        throw Error(ErrorKind::DuplicateObject,
                    std::format("the destination '{}' is not empty: it holds {}", prefix, path),
                    "Choose another prefix, or add ALLOWOVERWRITE or CLEANPATH.");
      }
      const std::string name = path.substr(path.rfind('/') + 1 + prefix.size() - name_start);
      if (layout_.cleans && !is_unloaded_name(name) && name != kManifestName) {
        throw Error(ErrorKind::InvalidArgument,
                    std::format("CLEANPATH would remove {}, which UNLOAD did not write", path),
                    "Give the export a prefix of its own.");
      }
      found_.insert(prefix + name);
    }
    std::string folder = prefix.substr(0, name_start);
    if (folder.starts_with("file:///")) folder.erase(0, std::string_view("file://").size());
    if (folder.size() > 1 && !folder.contains("://"))
      files_.CreateDirectoriesRecursive(folder.substr(0, folder.size() - 1));
  }

  UnloadedFile write(const std::string& query, const std::string& path) {
    if (!found_.contains(path)) added_.insert(path);
    const std::int64_t rows = copy_to(connection_, {.query = query, .path = path, .options = statement_.options});
    return {path, rows,
            static_cast<std::int64_t>(files_.OpenFile(path, duckdb::FileFlags::FILE_FLAGS_READ)->GetFileSize())};
  }

  void write_partitions() {
    StagedRows rows(connection_, statement_.query, layout_.partition_columns, layout_.includes_partition_columns);
    note_columns(rows.query(0, 0));
    const std::vector<StagedRows::Partition> partitions = rows.partitions();
    for (const StagedRows::Partition& partition : partitions) claim(prefix_ + partition.folder);
    if (statement_.options.manifest && !layout_.partition_columns.empty()) claim(prefix_ + kManifestName);
    for (const StagedRows::Partition& partition : partitions)
      write_partition(rows, partition, prefix_ + partition.folder);
    rows.drop();
  }

  // Only writing a file tells its size. One that is too large is written again with fewer rows.
  void write_partition(const StagedRows& rows, const StagedRows::Partition& partition, const std::string& prefix) {
    constexpr double kMargin = 0.95;
    std::int64_t first = partition.first;
    std::int64_t count = partition.end - first;
    std::size_t number = 0;
    while (first < partition.end || number == 0) {
      const UnloadedFile file =
          write(rows.query(first, std::min(first + count, partition.end)), name_of(prefix, number));
      const std::int64_t most = layout_.max_file_bytes.value_or(file.bytes);
      if (file.bytes > most && file.records > 1) {
        count = std::max<std::int64_t>(1, kMargin * file.records * most / file.bytes);
        continue;
      }
      written_.push_back(file);
      first += file.records;
      ++number;
    }
  }

  void write_manifest() {
    const CopyOptions& options = statement_.options;
    const bool has_header =
        options.header_lines > 0 && options.format != CopyFormat::Json && options.format != CopyFormat::Parquet;
    std::vector<UnloadedFile> listed = written_;
    for (UnloadedFile& file : listed) file.records += has_header ? 1 : 0;  // Redshift counts it
    const std::string path = prefix_ + kManifestName;
    if (found_.erase(path) == 0) added_.insert(path);
    std::string text = layout_.verbose_manifest ? verbose_manifest_text(listed, columns_) : manifest_text(listed);
    const auto file =
        files_.OpenFile(path, duckdb::FileFlags::FILE_FLAGS_WRITE | duckdb::FileFlags::FILE_FLAGS_FILE_CREATE_NEW);
    file->Write(text.data(), text.size());
    file->Close();
  }

  Connection& connection_;
  duckdb::FileSystem& files_;
  const CopyTo& statement_;
  UnloadLayout layout_;
  std::string prefix_;
  std::vector<Column> columns_;  // of the files, if the manifest lists them
  std::set<std::string> found_;  // under the prefixes, before the statement
  std::set<std::string> added_;
  std::vector<UnloadedFile> written_;
};

}  // namespace

std::int64_t unload(Connection& connection, const CopyTo& statement) {
  Unloading unloading(connection, statement);
  try {
    return calling_duckdb([&] { return unloading.run(); });
  } catch (const Error&) {
    unloading.remove_added_files();
    throw;
  }
}

}  // namespace frazil::engine
