#include "server/auth/user.h"

#include <unicode/usprep.h>
#include <unicode/ustring.h>

#include <format>
#include <memory>
#include <ranges>
#include <utility>
#include <vector>

#include "base/number_text.h"
#include "base/text.h"
#include "server/auth/crypto.h"

namespace frazil::server {
namespace {

constexpr std::string_view kScramPrefix = "SCRAM-SHA-256$";
constexpr std::size_t kMaxNameSize = 127;

// Clients hash the SASLprep form of a password (RFC 4013), or its own bytes if it has none.
std::string prepared(std::string_view password) {
  constexpr int kCapacity = 16 * kMaxPasswordSize;
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<UStringPrepProfile, decltype(&usprep_close)> profile(
      usprep_openByType(USPREP_RFC4013_SASLPREP, &status), usprep_close);
  std::u16string typed(kCapacity, u'\0');
  std::u16string normal(kCapacity, u'\0');
  std::string text(kCapacity, '\0');
  int size = 0;
  // Each of these does nothing once one has failed.
  u_strFromUTF8(typed.data(), kCapacity, &size, password.data(), static_cast<int>(password.size()), &status);
  size = usprep_prepare(profile.get(), typed.data(), size, normal.data(), kCapacity, USPREP_DEFAULT, nullptr, &status);
  u_strToUTF8(text.data(), kCapacity, &size, normal.data(), size, &status);
  return status > U_ZERO_ERROR || size == 0 ? std::string(password) : text.substr(0, size);
}

}  // namespace

ScramSecret ScramSecret::of(std::string_view password, std::string salt, int iterations) {
  const std::string salted = pbkdf2_sha256(prepared(password), salt, iterations);
  return {iterations, std::move(salt), sha256(hmac_sha256(salted, "Client Key")), hmac_sha256(salted, "Server Key")};
}

std::optional<ScramSecret> ScramSecret::parse(std::string_view text) {
  if (!text.starts_with(kScramPrefix)) return std::nullopt;
  std::vector<std::string_view> parts;
  for (const auto half : std::views::split(text.substr(kScramPrefix.size()), '$')) {
    for (const auto part : std::views::split(half, ':')) parts.emplace_back(part);
  }
  if (parts.size() != 4) return std::nullopt;
  const ScramSecret secret{parse_number<int>(parts[0]).value_or(0), from_base64(parts[1]).value_or(""),
                           from_base64(parts[2]).value_or(""), from_base64(parts[3]).value_or("")};
  const bool is_whole = secret.iterations > 0 && !secret.salt.empty() && secret.stored_key.size() == kSha256Size &&
                        secret.server_key.size() == kSha256Size;
  return is_whole ? std::optional(secret) : std::nullopt;
}

std::string ScramSecret::to_string() const {
  return std::format("{}{}:{}${}:{}", kScramPrefix, iterations, to_base64(salt), to_base64(stored_key),
                     to_base64(server_key));
}

void check_user_name(std::string_view name) {
  constexpr std::string_view kAllowed = "abcdefghijklmnopqrstuvwxyz0123456789_-.@";
  if (name.empty() || name.size() > kMaxNameSize || to_lower(name).find_first_not_of(kAllowed) != std::string::npos) {
    throw Error(ErrorKind::InvalidArgument, "invalid user name " + quote_name(name),
                std::format("Use 1 to {} ASCII letters, digits and any of _ - . @", kMaxNameSize));
  }
}

std::string md5_secret(std::string_view user, std::string_view password) {
  return "md5" + to_hex(md5(std::string(password).append(user)));
}

std::string token_secret(std::string_view token) { return to_hex(sha256(token)); }

}  // namespace frazil::server
