#include "catalog/catalog_file.h"

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <format>
#include <utility>

#include "base/error.h"
#include "catalog/catalog_rows.h"
#include "storage/local_store.h"
#include "storage/location.h"

namespace frazil::catalog {
namespace {

using Mode = SqliteConnection::Mode;

}  // namespace

CatalogFile::CatalogFile(std::string warehouse, std::function<void(const std::string&)> on_create)
    : warehouse_(std::move(warehouse)),
      folder_(storage::local_path(warehouse_)),
      path_(folder_ + "/catalog.db"),
      on_create_(std::move(on_create)) {}

void CatalogFile::read(const Work& work) {
  const std::scoped_lock lock(reader_mutex_);
  if (reader_ && !reader_->has_moved()) return work(*reader_);
  reader_.reset();
  recorded_warehouse_.clear();

  if (exists()) {
    // Locking needs the log's files. If they are not there and cannot be made, nobody is writing at the moment.
    const bool frozen = !may_write() && ::access((path_ + "-wal").c_str(), F_OK) != 0;
    SqliteConnection sql(path_, frozen ? Mode::Immutable : Mode::Existing);
    if (sql.has_table("frazil_settings")) {
      recorded_warehouse_ = recorded_warehouse(sql);
      return work(frozen ? sql : reader_.emplace(std::move(sql)));
    }
    if (has_jdbc_layout(sql)) return work(sql);
  }
  SqliteConnection empty = empty_catalog();
  work(empty);
}

void CatalogFile::write(const Work& work) {
  check_writable();
  const std::scoped_lock lock(writer_mutex_);
  // A commit to a file that was removed or replaced would be acknowledged and lost.
  if (writer_ && writer_->has_moved()) writer_.reset();
  if (!writer_) {
    if (!exists()) {
      SqliteConnection empty = empty_catalog();
      work(empty);
    }
    writer_.emplace(open_writer());
  }
  SqliteConnection& sql = *writer_;
  sql.transact([&] {
    recorded_warehouse(sql);  // a later release may have changed the layout since this one opened the file
    work(sql);
  });
}

void CatalogFile::check_writable() {
  if (const auto home = original()) {
    throw Error(ErrorKind::ReadOnly,
                std::format("the warehouse \"{}\" is read-only: it is a copy of \"{}\", or was moved from there, and "
                            "its tables' paths still point at the original",
                            folder_, storage::local_path(*home)),
                "Use the original, or move this one back. To take tables out of a copy, read them with iceberg_scan "
                "and its old_prefix and new_prefix.");
  }
  if (exists() && !may_write()) {
    throw Error(ErrorKind::ReadOnly,
                std::format("the warehouse \"{}\" is read-only: this user may not write to it", folder_));
  }
}

std::optional<std::string> CatalogFile::original() {
  std::string home;
  read([&](SqlConnection&) { home = recorded_warehouse_; });
  std::error_code missing;
  if (home.empty() || std::filesystem::equivalent(storage::local_path(home), folder_, missing)) return std::nullopt;
  return home;
}

// A file that cannot be looked for is not taken for an empty warehouse.
bool CatalogFile::exists() const {
  if (::access(path_.c_str(), F_OK) == 0) return true;
  const int code = errno;
  if (code == ENOENT) return false;
  throw Error(code == EACCES ? ErrorKind::PermissionDenied : ErrorKind::Io,
              std::format("could not open the warehouse \"{}\": {}", folder_, std::generic_category().message(code)));
}

bool CatalogFile::may_write() const {
  return ::access(folder_.c_str(), W_OK) == 0 && ::access(path_.c_str(), W_OK) == 0;
}

SqliteConnection CatalogFile::empty_catalog() const {
  SqliteConnection sql(path_, Mode::InMemory);
  create_layout(sql, warehouse_);
  return sql;
}

SqliteConnection CatalogFile::open_writer() {
  if (!exists()) storage::make_folders(folder_);
  SqliteConnection sql(path_, Mode::Create);
  sql.use_write_ahead_log();
  bool created = false;
  if (!sql.has_table("frazil_settings")) sql.transact([&] { created = create_layout(sql, warehouse_); });
  if (created && on_create_) on_create_(folder_);
  // SQLite syncs the name of its log too, but takes no notice if that fails.
  storage::sync_names(path_ + "-wal");
  return sql;
}

}  // namespace frazil::catalog
