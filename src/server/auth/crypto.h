#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// OpenSSL's primitives, over strings of bytes.
namespace frazil::server {

inline constexpr std::size_t kSha256Size = 32;

std::string sha256(std::string_view bytes);
std::string hmac_sha256(std::string_view key, std::string_view bytes);
std::string pbkdf2_sha256(std::string_view password, std::string_view salt, int iterations);
std::string md5(std::string_view bytes);

// Fit for keys and nonces.
std::string secure_random(std::size_t size);
// In a time that does not depend on where they differ.
bool is_same_secret(std::string_view a, std::string_view b);

std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);

}  // namespace frazil::server
