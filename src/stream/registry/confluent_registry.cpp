#include "stream/registry/confluent_registry.h"

#include <algorithm>
#include <atomic>

#include "base/number_text.h"
#include "iceberg/json_reader.h"
#include "storage/http_client.h"
#include "stream/registry/version_cache.h"

namespace frazil::stream {
namespace {

constexpr std::int64_t kMaxRetryAfterSeconds = 300;
constexpr int kMaxListPages = 1000;

// Each part is as the URL spells it.
struct SubjectUrl {
  std::string base;
  std::string subject;
  std::string version = "latest";
};

SubjectUrl parse_subject_url(std::string_view url) {
  constexpr std::string_view kSubjects = "/subjects/";
  constexpr std::string_view kVersions = "/versions/";
  const std::size_t subjects = url.find(kSubjects, url.find("://") + 3);
  if (url.substr(0, subjects).contains('@') || url.contains('?')) {
    throw Error(ErrorKind::InvalidArgument,
                "the schema's URL is stored with the table, so credentials and settings belong in the config file");
  }
  const bool is_printable = std::ranges::all_of(url, [](char c) { return c > ' ' && c <= '~' && c != '#'; });
  if (names_registry(url) && is_printable && subjects != std::string_view::npos) {
    std::string_view rest = url.substr(subjects + kSubjects.size());
    SubjectUrl parsed{.base = std::string(url.substr(0, subjects)),
                      .subject = std::string(rest.substr(0, rest.find('/')))};
    rest.remove_prefix(parsed.subject.size());
    if (rest.ends_with("/schema")) rest = rest.substr(0, rest.rfind('/'));
    if (rest.starts_with(kVersions)) parsed.version = rest.substr(kVersions.size());
    const bool has_version = parsed.version == "latest" || parse_number<int>(parsed.version) > 0;
    const bool ends_well = rest.empty() || rest == "/versions" || rest.starts_with(kVersions);
    if (!parsed.subject.empty() && has_version && ends_well) return parsed;
  }
  throw Error(ErrorKind::InvalidArgument, "the URL is not that of a subject in a schema registry",
              "Write https://HOST/subjects/SUBJECT, with /versions/VERSION after it unless you want the latest.");
}

bool lies_under(const std::string& url, std::string prefix) {
  if (prefix.empty()) return false;
  if (!prefix.ends_with('/')) prefix += '/';
  return (url + "/").starts_with(prefix);
}

// The registry's own codes for what it lacks are 404 and two more digits. A proxy's 404 says nothing about a schema.
bool says_unknown(const storage::HttpReply& reply) {
  if (reply.status != 404) return false;
  int code = 0;
  try {
    iceberg::read_json(reply.body, [&](const iceberg::Json& json) {
      code = iceberg::JsonObject(json).or_empty("error_code", iceberg::as_int);
    });
  } catch (const Error&) {
    return false;
  }
  return code / 100 == 404;
}

class ConfluentRegistry final : public SchemaRegistry {
 public:
  ConfluentRegistry(std::string_view url, const ConnectionSettings& settings, const Clock& clock, std::stop_token stop)
      : url_(parse_subject_url(url)),
        subject_(storage::percent_decoded(url_.subject)),
        clock_(clock),
        http_(std::move(stop)),
        versions_(clock, [this](std::string_view id) { return refusal(id); }) {
    if (lies_under(url_.base, settings.registry_url)) {
      request_.user = settings.registry_user;
      request_.password = settings.registry_password;
    }
  }

  std::string fetch_schema() override {
    std::string type;
    std::string schema;
    const Found found = get("/subjects/" + url_.subject + "/versions/" + url_.version, [&](const iceberg::Json& json) {
      iceberg::JsonObject object(json);
      type = object.optional("schemaType", iceberg::as_string).value_or("AVRO");
      schema = object.required("schema", iceberg::as_string);
    });
    const std::string name = "version " + url_.version + " of subject \"" + subject_ + "\" at " + url_.base;
    if (found != Found::Yes) throw Error(ErrorKind::UndefinedObject, name + " does not exist");
    if (type != "JSON") throw Error(ErrorKind::InvalidArgument, name + " is " + type + ", not JSON Schema");
    return schema;
  }

  std::expected<std::string_view, Rejection> unframe(std::string_view record, std::string_view header,
                                                     std::string& /*scratch*/) override {
    return versions_.json_of(read_confluent_frame(record, header));
  }

 private:
  enum class Found : std::uint8_t { Yes, No, NoSuchPath };

  std::optional<std::string> refusal(std::string_view version) {
    const std::string id = version_text(version);
    const bool is_guid = version.size() == kUuidBytes;
    const Found found = get(is_guid ? "/schemas/guids/" + id : number_path(id), [](const iceberg::Json& json) {
      iceberg::JsonObject(json).required("schema", iceberg::as_string);
    });
    if (found == Found::NoSuchPath) throw Error(ErrorKind::Io, name() + " answered with status 404");
    if (found == Found::No) return "the registry has no schema " + id;
    if (is_guid ? has_guid(id) : has_number(id)) return std::nullopt;
    return "schema " + id + " is no version of subject \"" + subject_ + "\"";
  }

  // Numbers are counted apart in each context, which the subject's name then begins with.
  std::string number_path(const std::string& number) const {
    return "/schemas/ids/" + number + (subject_.starts_with(':') ? "?subject=" + url_.subject : "");
  }

  // The list holds the numbers of every context, and in the subject's own such a number may be another schema's.
  bool has_guid(const std::string& guid) {
    return any_item("/schemas/guids/" + guid + "/ids", "id",
                    [&](const std::string& number) { return has_number(number) && may_name(number, guid); });
  }

  bool may_name(const std::string& number, const std::string& guid) {
    std::string named;
    get(number_path(number),
        [&](const iceberg::Json& json) { named = iceberg::JsonObject(json).or_empty("guid", iceberg::as_string); });
    return named.empty() || named == guid;
  }

  bool has_number(const std::string& number) {
    return any_item("/schemas/ids/" + number + "/versions?deleted=true&subject=" + url_.subject, "subject",
                    [&](const std::string& subject) { return subject == subject_ || subject == listed_name(); });
  }

  // An alias, or a subject in the context that the URL names, is listed under another name.
  const std::string& listed_name() {
    if (!listed_name_.empty()) return listed_name_;
    get("/subjects/" + url_.subject + "/versions/latest", [&](const iceberg::Json& json) {
      listed_name_ = iceberg::JsonObject(json).optional("subject", iceberg::as_string).value_or(subject_);
    });
    return listed_name_;
  }

  // Not every registry can say whose a schema is, and a record is refused only on the registry's word.
  bool any_item(const std::string& path, const char* key, const std::function<bool(const std::string&)>& test) {
    bool passed = false;
    std::size_t offset = 0;
    std::string last_page;
    for (int pages = 0; pages < kMaxListPages; ++pages) {
      std::string page;
      const std::string paging =
          offset == 0 ? "" : (path.contains('?') ? "&offset=" : "?offset=") + std::to_string(offset);
      const Found found = get(path + paging, [&](const iceberg::Json& list) {
        iceberg::for_each_item(list, [&](const iceberg::Json& json) {
          const std::string value = iceberg::JsonObject(json).required(key, iceberg::as_scalar_text);
          passed = passed || test(value);
          page += value + '\n';
          ++offset;
        });
      });
      if (passed || found == Found::NoSuchPath) return true;
      // A registry that does not page gives the same list again.
      if (page.empty() || page == last_page) return false;
      last_page = std::move(page);
    }
    throw Error(ErrorKind::Io, name() + " lists a schema's subjects without end");
  }

  storage::HttpReply send(const storage::HttpRequest& request) {
    const bool may_ask = clock_.now_ms() >= next_call_ms_;
    storage::HttpReply reply = may_ask ? http_.send(request) : storage::HttpReply{.status = 429};
    if (const auto seconds = parse_number<std::int64_t>(reply.header("retry-after")); seconds && reply.status == 429) {
      next_call_ms_ = clock_.now_ms() + (std::clamp<std::int64_t>(*seconds, 0, kMaxRetryAfterSeconds) * 1000);
    }
    return reply;
  }

  Found get(const std::string& path, const std::function<void(const iceberg::Json&)>& read) try {
    storage::HttpRequest request = request_;
    request.url = url_.base + path;
    const storage::HttpReply reply = send(request);
    if (reply.status == 404) return says_unknown(reply) ? Found::No : Found::NoSuchPath;
    if (reply.status == 401 || reply.status == 403) {
      throw Error(ErrorKind::PermissionDenied, "access was denied with status " + std::to_string(reply.status),
                  "Give the registry's URL, user and password in the config file.");
    }
    if (reply.status != 200) throw Error(ErrorKind::Io, "it answered with status " + std::to_string(reply.status));
    iceberg::read_json(reply.body, read);
    return Found::Yes;
  } catch (const Error& error) {
    throw registry_failure(name(), error);
  }

  std::string name() const { return "the schema registry at " + url_.base; }

  SubjectUrl url_;
  std::string subject_;
  std::string listed_name_;  // `versions_` asks one question at a time
  storage::HttpRequest request_{.headers = {"Accept: application/vnd.schemaregistry.v1+json, application/json"}};
  const Clock& clock_;
  std::atomic<std::int64_t> next_call_ms_ = 0;
  storage::HttpClient http_;
  VersionCache versions_;
};

}  // namespace

std::unique_ptr<SchemaRegistry> confluent_registry(std::string_view url, const ConnectionSettings& settings,
                                                   const Clock& clock, const std::stop_token& stop) {
  return std::make_unique<ConfluentRegistry>(url, settings, clock, stop);
}

}  // namespace frazil::stream
