#include "storage/aws/aws_environment.h"

#include <aws/core/Aws.h>
#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/client/ClientConfiguration.h>
#include <aws/core/config/EndpointResolver.h>
#include <aws/core/http/HttpClientFactory.h>
#include <aws/core/http/curl/CurlHttpClient.h>
#include <aws/core/http/standard/StandardHttpRequest.h>

#include <chrono>
#include <cstdlib>
#include <memory>
#include <mutex>

#include "base/error.h"

namespace frazil::storage {
namespace {

// The SDK fetches some credentials by itself, as for single sign-on. Its own clients would trust only the file that
// curl was built with, which an installed program does not have.
class SdkClients final : public Aws::Http::HttpClientFactory {
 public:
  using Request = std::shared_ptr<Aws::Http::HttpRequest>;

  std::shared_ptr<Aws::Http::HttpClient> CreateHttpClient(
      const Aws::Client::ClientConfiguration& given) const override {
    Aws::Client::ClientConfiguration configuration = given;
    for (const char* variable : {"SSL_CERT_FILE", "AWS_CA_BUNDLE"}) {
      if (const char* authorities = std::getenv(variable)) configuration.caFile = authorities;
    }
    return std::make_shared<Aws::Http::CurlHttpClient>(configuration);
  }

  Request CreateHttpRequest(const Aws::String& uri, Aws::Http::HttpMethod method,
                            const Aws::IOStreamFactory& streams) const override {
    return CreateHttpRequest(Aws::Http::URI(uri), method, streams);
  }

  Request CreateHttpRequest(const Aws::Http::URI& uri, Aws::Http::HttpMethod method,
                            const Aws::IOStreamFactory& streams) const override {
    auto request = std::make_shared<Aws::Http::Standard::StandardHttpRequest>(uri, method);
    request->SetResponseStreamFactory(streams);
    return request;
  }

  void InitStaticState() override { Aws::Http::CurlHttpClient::InitGlobalState(); }
};

// The SDK is never shut down: that would have to wait for every client, to free what the process's end frees.
void start_sdk() {
  static std::once_flag started;
  std::call_once(started, [] {
    Aws::SDKOptions options;
    options.httpOptions.httpClientFactory_create_fn = [] { return std::make_shared<SdkClients>(); };
    Aws::InitAPI(options);
  });
}

class CredentialChain {
 public:
  // A search that finds nothing ends by waiting on the network, so it is not repeated for every request.
  AwsCredentials get() {
    const std::scoped_lock lock(mutex_);
    if (std::chrono::steady_clock::now() < next_search_) return {};
    const Aws::Auth::AWSCredentials found = chain_.GetAWSCredentials();
    if (found.IsEmpty()) next_search_ = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    return {found.GetAWSAccessKeyId(), found.GetAWSSecretKey(), found.GetSessionToken()};
  }

 private:
  std::mutex mutex_;
  Aws::Auth::DefaultAWSCredentialsProviderChain chain_;
  std::chrono::steady_clock::time_point next_search_;
};

}  // namespace

AwsCredentials default_aws_credentials() {
  start_sdk();
  static CredentialChain& chain = *new CredentialChain;  // lives as long as the SDK
  return chain.get();
}

AwsCredentials required_aws_credentials() {
  AwsCredentials credentials = default_aws_credentials();
  if (credentials.access_key_id.empty()) {
    throw Error(ErrorKind::PermissionDenied, "no AWS credentials were found", kAwsCredentialsHint);
  }
  return credentials;
}

std::string aws_region(const AwsSettings& settings) {
  if (!settings.region.empty()) return settings.region;
  // AWS's other tools put this variable first, and this SDK puts AWS_DEFAULT_REGION first.
  if (const char* region = std::getenv("AWS_REGION"); region != nullptr && *region != '\0') return region;
  start_sdk();
  return Aws::Client::ClientConfiguration(Aws::Client::ClientConfigurationInitValues{.shouldDisableIMDS = true}).region;
}

std::string configured_aws_endpoint(const std::string& service, const AwsSettings& settings) {
  for (const std::string& key : {service, std::string()}) {
    if (const auto found = settings.endpoints.find(key); found != settings.endpoints.end()) return found->second;
  }
  start_sdk();
  return Aws::Config::EndpointResolver::EndpointSource(service, Aws::Auth::GetConfigProfileName());
}

std::string aws_host(const std::string& service, const std::string& region) {
  if (region.empty() || region.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
    throw Error(ErrorKind::InvalidArgument, "\"" + region + "\" is not the name of an AWS region");
  }
  return service + "." + region + (region.starts_with("cn-") ? ".amazonaws.com.cn" : ".amazonaws.com");
}

}  // namespace frazil::storage
