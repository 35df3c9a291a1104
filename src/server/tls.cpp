#include "server/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <format>
#include <new>
#include <system_error>
#include <utility>

#include "base/error.h"

namespace frazil::server {
namespace {

Error unusable(std::string_view key, const std::string& file, std::string hint) {
  const auto code = ERR_get_error();
  const char* reason = ERR_reason_error_string(code);
  const std::string cause = ERR_SYSTEM_ERROR(code) ? std::generic_category().message(ERR_GET_REASON(code))
                            : reason != nullptr    ? reason
                                                   : "OpenSSL gives no reason";
  ERR_clear_error();
  return {ErrorKind::InvalidArgument, std::format("cannot use {} as {}: {}", file, key, cause), std::move(hint)};
}

}  // namespace

Tls::Tls(const TlsFiles& files) : context_(SSL_CTX_new(TLS_server_method()), SSL_CTX_free) {
  if (!context_) throw std::bad_alloc();
  SSL_CTX* context = context_.get();
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20");
  // Messages have lengths of their own, and a server that stops reading must still be able to say why.
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF | SSL_OP_NO_TICKET);
  SSL_CTX_set_num_tickets(context, 0);
  // OpenSSL would ask the terminal for a passphrase.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });
  if (SSL_CTX_use_certificate_chain_file(context, files.certificate.c_str()) != 1) {
    throw unusable("tls.certificate", files.certificate, "It must be in PEM form, ahead of any others of its chain.");
  }
  if (SSL_CTX_use_PrivateKey_file(context, files.key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context) != 1) {
    throw unusable("tls.key", files.key, "It must be the certificate's own key, in PEM form, with no passphrase.");
  }
}

std::string Tls::certificate_hash() const {
  X509* certificate = SSL_CTX_get0_certificate(context());
  int function = NID_undef;
  X509_get_signature_info(certificate, &function, nullptr, nullptr, nullptr);
  const EVP_MD* kind = function == NID_md5 || function == NID_sha1 ? EVP_sha256() : EVP_get_digestbynid(function);
  std::string hash(EVP_MAX_MD_SIZE, '\0');
  unsigned size = 0;
  if (kind != nullptr) X509_digest(certificate, kind, reinterpret_cast<unsigned char*>(hash.data()), &size);
  return hash.substr(0, size);
}

// To OpenSSL, a leading dot would stand for every name below it.
bool Tls::names(const std::string& host) const {
  return !host.empty() && !host.starts_with('.') &&
         X509_check_host(SSL_CTX_get0_certificate(context()), host.data(), host.size(), 0, nullptr) == 1;
}

}  // namespace frazil::server
