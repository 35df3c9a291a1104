#include "server/auth/logins.h"

#include <format>
#include <utility>

#include "base/number_text.h"
#include "base/text.h"
#include "server/auth/crypto.h"

namespace frazil::server {
namespace {

constexpr std::int64_t kMsPerSecond = 1000;

std::string key_of(const User& user) {
  return sha256((user.scram ? user.scram->server_key : "") + user.md5 + user.token_sha256);
}

}  // namespace

Logins::Logins(Users users, Clock& clock) : users_(std::move(users)), clock_(clock) {
  for (const auto& [name, user] : users_) decoy_key_ = sha256(decoy_key_ + key_of(user));
}

ScramSecret Logins::scram_of(const std::string& name) const {
  const auto found = users_.find(name);
  if (const auto secret = found == users_.end() ? std::nullopt : found->second.scram) return *secret;
  return {.salt = hmac_sha256(decoy_key_, name).substr(0, ScramSecret::kSaltSize),
          .stored_key = secure_random(kSha256Size),
          .server_key = secure_random(kSha256Size)};
}

std::string Logins::md5_of(const std::string& name) const {
  const auto found = users_.find(name);
  if (found != users_.end() && !found->second.md5.empty()) return found->second.md5;
  return md5_secret(name, secure_random(kSha256Size));
}

sql::Identity Logins::by_proof(const std::string& peer, const std::string& name,
                               const std::function<bool()>& is_proven) {
  const auto found = users_.find(name);
  if (!throttle_.attempt(peer + sha256(name), [&] { return is_proven() && found != users_.end(); })) {
    throw Error(ErrorKind::InvalidPassword, "password authentication failed for user " + quote_name(name));
  }
  return {name, found->second.role};
}

sql::Identity Logins::by_secret(const std::string& peer, const std::string& name, std::string_view secret) {
  return by_proof(peer, name, [&] {
    const ScramSecret known = scram_of(name);
    if (is_same_secret(ScramSecret::of(secret, known.salt, known.iterations).stored_key, known.stored_key)) return true;
    const auto found = users_.find(name);
    return found != users_.end() && is_same_secret(token_secret(secret), found->second.token_sha256);
  });
}

// An issued token is `user~expiry~signature`.
sql::Identity Logins::by_token(std::string_view token) const {
  const std::string lasting = token_secret(token);
  for (const auto& [name, user] : users_) {
    if (is_same_secret(lasting, user.token_sha256)) return {name, user.role};
  }
  const auto found = users_.find(token.substr(0, token.find('~')));
  const std::string_view rest = token.substr(token.find('~') + 1);
  const auto expiry = parse_number<std::int64_t>(rest.substr(0, rest.find('~')));
  if (found == users_.end() || !expiry || !is_same_secret(token, signed_token(found->first, *expiry))) {
    clock_.sleep_ms(Throttle::kFirstGapMs);
    throw Error(ErrorKind::InvalidPassword, "the token is not valid");
  }
  if (*expiry < clock_.now_ms() / kMsPerSecond) {
    throw Error(ErrorKind::InvalidPassword, "the token has expired", "Get another from /v1/oauth/tokens.");
  }
  return {found->first, found->second.role};
}

std::string Logins::issue_token(const std::string& name) const {
  return signed_token(name, (clock_.now_ms() / kMsPerSecond) + kTokenLifeSeconds);
}

std::string Logins::signed_token(const std::string& name, std::int64_t expiry_seconds) const {
  const std::string claim = std::format("{}~{}~", name, expiry_seconds);
  return claim + to_hex(hmac_sha256(key_of(users_.at(name)), claim));
}

}  // namespace frazil::server
