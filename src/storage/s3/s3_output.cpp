#include "storage/s3/s3_output.h"

#include <deque>
#include <format>
#include <future>
#include <utility>

#include "base/random.h"
#include "storage/s3/s3_input.h"

namespace frazil::storage {
namespace {

// S3 takes 10,000 parts. With the size doubling after each thousand, they hold its largest object.
constexpr std::size_t kFirstPartSize = std::size_t{8} << 20;
constexpr std::size_t kPartsPerSize = 1000;
constexpr std::size_t kPartsInFlight = 4;

constexpr const char* kWriterHeader = "x-amz-meta-frazil-write";
constexpr const char* kBinaryType = "Content-Type: application/octet-stream";

class S3Output final : public OutputFile {
 public:
  S3Output(S3Client& client, BlockCache& cache, std::string location, IfExists if_exists)
      : client_(client),
        cache_(cache),
        location_(std::move(location)),
        cache_key_(last_block_key(location_)),
        if_exists_(if_exists) {}

  ~S3Output() override {
    in_flight_.clear();
    if (upload_.empty()) return;
    try {
      client_.send(request("DELETE", upload_));
    } catch (const std::exception&) {
      return;  // No reader sees the parts, and the failure that led here is the one to report.
    }
  }

  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      const std::size_t part_size = kFirstPartSize << (part_count() / kPartsPerSize);
      const std::string_view taken = bytes.substr(0, part_size - buffer_.size());
      buffer_ += taken;
      bytes.remove_prefix(taken.size());
      if (!bytes.empty()) send_part();
    }
  }

  void close() override {
    cache_.forget(cache_key_);
    if (upload_.empty()) return put_whole();
    send_part();
    while (!in_flight_.empty()) await_part();
    S3Request completion = request("POST", upload_, {"Content-Type: application/xml"}, completion_xml(etags_));
    // S3 may take minutes to join the parts, and meanwhile sends only a space now and then.
    completion.http.reply_trickles = true;
    if (const HttpReply reply = publish(completion); !reply.body.empty() || reply.header(kWriterHeader) != mark_) {
      check_completion(reply.body);
    }
    upload_.clear();
  }

 private:
  S3Request request(std::string method, std::string query, std::vector<std::string> headers = {},
                    std::optional<std::string> body = std::nullopt) const {
    return {.action = "write",
            .location = location_,
            .query = std::move(query),
            .http = {.headers = std::move(headers), .body = std::move(body), .method = std::move(method)}};
  }

  std::vector<std::string> object_headers() const { return {kBinaryType, std::format("{}: {}", kWriterHeader, mark_)}; }
  std::size_t part_count() const { return etags_.size() + in_flight_.size(); }

  void put_whole() {
    S3Request put = request("PUT", "", object_headers(), std::move(buffer_));
    const HttpReply reply = publish(put);
    std::string bytes = std::move(put.http.body).value_or("");
    const std::int64_t size = std::ssize(bytes);
    if (if_exists_ == IfExists::Replace || size > kBlockSize) return;
    cache_.put(cache_key_, std::make_shared<const Block>(std::move(bytes), size, reply.header("etag")));
  }

  void send_part() {
    if (upload_.empty()) {
      upload_ = "uploadId=" +
                percent_encoded(parse_upload_id(client_.send(request("POST", "uploads=", object_headers(), "")).body));
    }
    if (in_flight_.size() == kPartsInFlight) await_part();
    S3Request part = request("PUT", std::format("partNumber={}&{}", part_count() + 1, upload_), {kBinaryType},
                             std::exchange(buffer_, {}));
    in_flight_.push_back(std::async(std::launch::async, [&client = client_, part = std::move(part)]() mutable {
      S3Request sent = std::move(part);  // or the future would keep its bytes
      return client.send(sent).header("etag");
    }));
  }

  void await_part() {
    etags_.push_back(in_flight_.front().get());
    in_flight_.pop_front();
  }

  // Sends the request that makes the object appear. If its reply is lost, the next try finds the name taken or the
  // upload gone, and only the object's mark tells that this was our own doing. The reply is then that to a HEAD.
  HttpReply publish(S3Request& last) {
    constexpr long kNotImplemented = 501;
    last.expected_refusals = {404, 412, kNotImplemented};
    if (if_exists_ == IfExists::Fail) last.http.headers.emplace_back("If-None-Match: *");
    HttpReply reply = client_.send(last);
    if (reply.status == kNotImplemented && if_exists_ == IfExists::Fail) {
      // A store without conditional writes leaves it to the names, which are random.
      last.http.headers.pop_back();
      reply = client_.send(last);
    }
    if (reply.status / 100 == 2) return reply;

    S3Request head = request("HEAD", "");
    head.expected_refusals = {404};
    if (HttpReply found = client_.send(head); found.header(kWriterHeader) == mark_) return found;
    if (reply.status == 412) throw Error(ErrorKind::Io, std::format("could not create \"{}\": File exists", location_));
    throw s3_error("write", location_, reply.status, parse_s3_fault(reply.body).value_or(S3Fault{}));
  }

  S3Client& client_;
  BlockCache& cache_;
  std::string location_;
  std::string cache_key_;
  IfExists if_exists_;
  std::string mark_ = random_uuid();
  std::string buffer_;
  std::string upload_;  // the query that names a multipart upload, while one is open
  std::vector<std::string> etags_;
  std::deque<std::future<std::string>> in_flight_;
};

}  // namespace

std::unique_ptr<OutputFile> open_s3_output(S3Client& client, BlockCache& cache, std::string location,
                                           IfExists if_exists) {
  return std::make_unique<S3Output>(client, cache, std::move(location), if_exists);
}

}  // namespace frazil::storage
