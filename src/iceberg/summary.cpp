#include "iceberg/summary.h"

#include <mutex>
#include <utility>

#include "iceberg/json_writer.h"

namespace frazil::iceberg {

struct Summary::Shared {
  explicit Shared(Properties given) : entries(std::move(given)) {}

  Properties entries;
  mutable std::mutex mutex;
  mutable std::string json;  // empty until it is asked for, which readers of a table never do
};

Summary::Summary() = default;

Summary::Summary(Properties entries) : shared_(std::make_shared<const Shared>(std::move(entries))) {}

Summary::Summary(std::initializer_list<value_type> entries) : Summary(Properties(entries)) {}

const Properties& Summary::entries() const {
  static const Properties kNone;
  return shared_ ? shared_->entries : kNone;
}

const std::string& Summary::json() const {
  static const std::string kNone = "{}";
  if (!shared_) return kNone;
  const std::scoped_lock lock(shared_->mutex);
  if (shared_->json.empty()) shared_->json = json_text_of(shared_->entries);
  return shared_->json;
}

Summary::const_iterator Summary::find(std::string_view key) const { return entries().find(key); }

const std::string& Summary::at(const std::string& key) const { return entries().at(key); }

bool Summary::operator==(const Summary& other) const { return entries() == other.entries(); }

}  // namespace frazil::iceberg
