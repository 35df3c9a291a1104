#include "server/auth/crypto.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <format>

#include "base/error.h"

namespace frazil::server {
namespace {

const unsigned char* input(std::string_view bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }
unsigned char* output(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }
int length(std::string_view bytes) { return static_cast<int>(bytes.size()); }

void require_success(bool succeeded, std::string_view what) {
  if (!succeeded) throw Error(ErrorKind::Internal, std::format("OpenSSL could not make {}", what));
}

std::string digest(const EVP_MD* kind, std::string_view bytes) {
  std::string hash(EVP_MD_get_size(kind), '\0');
  require_success(EVP_Digest(input(bytes), bytes.size(), output(hash), nullptr, kind, nullptr) == 1, "a hash");
  return hash;
}

}  // namespace

std::string sha256(std::string_view bytes) { return digest(EVP_sha256(), bytes); }

std::string md5(std::string_view bytes) { return digest(EVP_md5(), bytes); }

std::string hmac_sha256(std::string_view key, std::string_view bytes) {
  std::string code(kSha256Size, '\0');
  require_success(
      HMAC(EVP_sha256(), input(key), length(key), input(bytes), bytes.size(), output(code), nullptr) != nullptr,
      "a signature");
  return code;
}

std::string pbkdf2_sha256(std::string_view password, std::string_view salt, int iterations) {
  std::string key(kSha256Size, '\0');
  require_success(PKCS5_PBKDF2_HMAC(password.data(), length(password), input(salt), length(salt), iterations,
                                    EVP_sha256(), length(key), output(key)) == 1,
                  "a key");
  return key;
}

std::string secure_random(std::size_t size) {
  std::string bytes(size, '\0');
  require_success(RAND_bytes(output(bytes), length(bytes)) == 1, "random bytes");
  return bytes;
}

bool is_same_secret(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(input(a), input(b), a.size()) == 0;
}

std::string to_base64(std::string_view bytes) {
  std::string text(((bytes.size() + 2) / 3 * 4) + 1, '\0');
  text.resize(EVP_EncodeBlock(output(text), input(bytes), length(bytes)));
  return text;
}

// OpenSSL decodes the padding as zeros, and forgives much. So only what encodes to the same text again is accepted.
std::optional<std::string> from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  const int padding = text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0;
  const int size = EVP_DecodeBlock(output(bytes), input(text), length(text)) - padding;
  if (size < 0) return std::nullopt;
  bytes.resize(size);
  return to_base64(bytes) == text ? std::optional(bytes) : std::nullopt;
}

}  // namespace frazil::server
