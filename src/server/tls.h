#pragma once

#include <memory>
#include <string>

struct ssl_ctx_st;

namespace frazil::server {

// PEM files. The certificate's may go on with its chain.
struct TlsFiles {
  std::string certificate;
  std::string key;
};

// The server's certificate, and the TLS that both ports speak with it. Safe on any thread.
class Tls {
 public:
  // Throws InvalidArgument, naming the file at fault.
  explicit Tls(const TlsFiles& files);

  ssl_ctx_st* context() const { return context_.get(); }

  // As RFC 5929 has it for `tls-server-end-point`. Empty if the certificate's signature names no hash function.
  std::string certificate_hash() const;
  // Whether the certificate is for this host name.
  bool names(const std::string& host) const;

 private:
  std::unique_ptr<ssl_ctx_st, void (*)(ssl_ctx_st*)> context_;
};

}  // namespace frazil::server
