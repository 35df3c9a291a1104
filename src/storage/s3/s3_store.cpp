#include "storage/s3/s3_store.h"

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <format>
#include <ranges>

#include "base/parallel.h"
#include "storage/location.h"
#include "storage/s3/s3_input.h"
#include "storage/s3/s3_output.h"

namespace frazil::storage {
namespace {

constexpr std::size_t kCacheBytes = std::size_t{256} << 20;
constexpr std::size_t kKeysPerDelete = 1000;

std::string content_md5(std::string_view body) {
  std::array<unsigned char, 16> digest{};
  if (EVP_Digest(body.data(), body.size(), digest.data(), nullptr, EVP_md5(), nullptr) != 1) {
    throw Error(ErrorKind::Io, "OpenSSL offers no MD5, which S3 requires for a batch of deletes");
  }
  std::array<unsigned char, 25> text{};
  const int size = EVP_EncodeBlock(text.data(), digest.data(), digest.size());
  return {text.begin(), text.begin() + size};
}

}  // namespace

S3Store::S3Store(AwsSettings settings, Clock& clock)
    : client_(std::move(settings), clock, stop_.get_token()), cache_(kCacheBytes) {}

S3Store::~S3Store() { stop_.request_stop(); }

std::unique_ptr<InputFile> S3Store::open(const std::string& location) {
  return open_s3_input(client_, cache_, location, cached_last_block(client_, cache_, location));
}

std::unique_ptr<InputFile> S3Store::open_latest(const std::string& location) {
  return open_s3_input(client_, cache_, location, fetch_last_block(client_, location));
}

// Nothing enters the cache this way: those who read a file whole keep what they decode from it, and other writers do
// replace some such files, as they do a version hint.
std::string S3Store::get(const std::string& location) {
  if (cache_.find(last_block_key(location))) return ObjectStore::get(location);
  return client_.send({.action = "open", .location = location, .http = {.max_reply_bytes = std::size_t{2} << 30}}).body;
}

void S3Store::prefetch(const std::string& location) {
  const std::string key = last_block_key(location);
  const BlockCache::Claim claim = cache_.claim(key);
  if (claim) prefetches_.offer([this, location, key, claim] { cache_.put(key, fetch_last_block(client_, location)); });
}

std::unique_ptr<OutputFile> S3Store::create(const std::string& location) {
  return open_s3_output(client_, cache_, location, IfExists::Fail);
}

std::unique_ptr<OutputFile> S3Store::replace(const std::string& location) {
  return open_s3_output(client_, cache_, location, IfExists::Replace);
}

void S3Store::remove(const std::string& location) {
  cache_.forget(last_block_key(location));
  client_.send({.action = "remove", .location = location, .http = {.method = "DELETE"}, .expected_refusals = {404}});
}

// One request names the keys of one bucket, and is signed by one grant.
void S3Store::remove_all(std::span<const std::string> locations) {
  std::map<std::pair<std::string, std::shared_ptr<S3Grant>>, std::vector<std::string>> groups;
  for (const std::string& location : locations) {
    groups[{parse_s3_location(location).bucket, client_.grants().find(location)}].push_back(location);
  }
  std::vector<std::span<const std::string>> batches;
  for (const auto& group : groups | std::views::values) {
    for (const auto batch : group | std::views::chunk(kKeysPerDelete)) batches.emplace_back(batch);
  }
  parallel_for(batches.size(), [&](std::size_t index) { remove_batch(batches[index]); });
}

void S3Store::remove_batch(std::span<const std::string> locations) {
  if (locations.size() == 1) return remove(locations.front());
  std::vector<std::string> keys;
  for (const std::string& location : locations) {
    cache_.forget(last_block_key(location));
    keys.push_back(parse_s3_location(location).key);
  }
  for (int tries = 1;; ++tries) {
    std::string body = delete_xml(keys);
    const HttpReply reply =
        client_.send({.action = "remove",
                      .location = locations.front(),
                      .to_bucket = true,
                      .query = "delete=",
                      .http = {.headers = {"Content-Type: application/xml", "Content-MD5: " + content_md5(body)},
                               .body = body,
                               .method = "POST"},
                      .expected_refusals = {405, 501}});
    // Not every store has this request.
    if (reply.status / 100 != 2)
      return parallel_for(locations.size(), [&](std::size_t index) { remove(locations[index]); });

    std::vector<S3Fault> faults = parse_delete_faults(reply.body);
    std::erase_if(faults, [](const S3Fault& fault) { return fault.code == "NoSuchKey"; });
    if (faults.empty()) return;
    const auto lasting = std::ranges::find_if_not(faults, is_transient);
    if (lasting != faults.end() || !client_.pause(tries)) {
      const S3Fault& fault = lasting != faults.end() ? *lasting : faults.front();
      const std::string location = std::format("s3://{}/{}", parse_s3_location(locations.front()).bucket, fault.key);
      throw s3_error("remove", location, reply.status, fault);
    }
    std::erase_if(keys, [&](const std::string& key) { return !std::ranges::contains(faults, key, &S3Fault::key); });
  }
}

void S3Store::list(const std::string& folder, const Visitor& visit) { list_named(folder, "", visit); }

void S3Store::list_named(const std::string& folder, std::string_view start, const Visitor& visit) {
  const std::string spelled = folder.ends_with('/') ? folder : folder + '/';
  const std::string folder_key = parse_s3_location(spelled).key;
  const std::string prefix = folder_key + std::string(start);
  std::string token;
  do {
    const std::string from = token.empty() ? "" : "continuation-token=" + percent_encoded(token) + "&";
    S3Page page = parse_s3_page(client_
                                    .send({.action = "list",
                                           .location = spelled,
                                           .to_bucket = true,
                                           .query = from + "list-type=2&prefix=" + percent_encoded(prefix)})
                                    .body);
    for (ObjectInfo& object : page.objects) {
      if (object.location.ends_with('/') || !object.location.starts_with(prefix)) continue;
      object.location.replace(0, folder_key.size(), spelled);
      if (!visit(object)) return;
    }
    if (!token.empty() && page.next_token == token) {
      throw Error(ErrorKind::Io,
                  std::format("could not list \"{}\": the store sends one page again and again", folder));
    }
    token = std::move(page.next_token);
  } while (!token.empty());
}

}  // namespace frazil::storage
