#include "rest/curl_transport.hpp"

#include <mutex>

#include <curl/curl.h>

namespace bottega::rest {
namespace {

constexpr long kConnectSeconds = 20;
constexpr long kMostRedirects = 5;
constexpr std::size_t kMostBodyBytes = std::size_t{64} << 20;

using HeaderList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

std::size_t OnBody(char* data, std::size_t /*one*/, std::size_t size, void* target) noexcept {
  std::string& body = static_cast<Response*>(target)->body;
  // Only a log is ever this long, and its end is what is wanted.
  if (body.size() > kMostBodyBytes) body.erase(0, kMostBodyBytes / 2);
  body.append(data, size);
  return size;
}

std::size_t OnHeader(char* data, std::size_t /*one*/, std::size_t size, void* target) noexcept {
  sdk::Variables& headers = static_cast<Response*>(target)->headers;
  const std::string_view line(data, size);
  if (line.starts_with("HTTP/")) headers.clear();  // Those of a redirect do not count.
  ReadHeaderLine(line, headers);
  return size;
}

int OnProgress(void* host, curl_off_t /*a*/, curl_off_t /*b*/, curl_off_t /*c*/,
               curl_off_t /*d*/) noexcept {
  return static_cast<const sdk::Host*>(host)->ShouldStop() ? 1 : 0;
}

const char* HintFor(CURLcode code) {
  if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
    return "set SSL_CERT_FILE to a file that holds the certificate of the server's authority";
  if (code == CURLE_OPERATION_TIMEDOUT)
    return "run the command again; BOTTEGA_FORGE_TIMEOUT gives each request more seconds";
  return "check the connection and any proxy, then run the command again";
}

class CurlTransport : public Transport {
 public:
  CurlTransport(const sdk::Host& host, Endpoint endpoint)
      : host_(host), endpoint_(std::move(endpoint)) {
    if (!curl_) throw sdk::Error(BOTTEGA_FAILED, "libcurl cannot start");
  }

  Response Send(const Request& request) override {
    const std::scoped_lock lock(mutex_);
    Response response;
    const HeaderList headers = HeadersFor(request);
    Prepare(request, headers.get(), response);
    if (const CURLcode code = curl_easy_perform(curl_.get()); code != CURLE_OK) {
      // libcurl's longer message can quote a proxy's address with its password.
      throw sdk::Error(BOTTEGA_UNAVAILABLE, endpoint_.root + ": " + curl_easy_strerror(code),
                       HintFor(code));
    }
    long status = 0;
    curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
    response.status = static_cast<int>(status);
    return response;
  }

 private:
  template <class Value>
  void Set(CURLoption option, Value value) {
    curl_easy_setopt(curl_.get(), option, value);
  }

  HeaderList HeadersFor(const Request& request) const {
    sdk::Variables all = request.headers;
    all.insert(endpoint_.headers.begin(), endpoint_.headers.end());
    if (!endpoint_.token.empty()) all["Authorization"] = "Bearer " + endpoint_.token;
    if (!request.body.empty()) all["Content-Type"] = "application/json";
    curl_slist* list = nullptr;
    for (const auto& [name, value] : all) {
      const std::string line =
          std::string(name).append(": ").append(value, 0, value.find_first_of("\r\n"));
      list = curl_slist_append(list, line.c_str());
    }
    return {list, curl_slist_free_all};
  }

  void Prepare(const Request& request, curl_slist* headers, Response& response) {
    curl_easy_reset(curl_.get());
    Set(CURLOPT_URL, (endpoint_.root + "/" + request.path).c_str());
    Set(CURLOPT_HTTPHEADER, headers);
    Set(CURLOPT_USERAGENT, "bottega/" BOTTEGA_VERSION);
    Set(CURLOPT_ACCEPT_ENCODING, "");
    Set(CURLOPT_PROTOCOLS_STR, "http,https");
    Set(CURLOPT_REDIR_PROTOCOLS_STR, endpoint_.root.starts_with("http:") ? "http,https" : "https");
    Set(CURLOPT_FOLLOWLOCATION, 1L);
    Set(CURLOPT_MAXREDIRS, kMostRedirects);
    Set(CURLOPT_POSTREDIR, static_cast<long>(CURL_REDIR_POST_ALL));
    Set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
    Set(CURLOPT_TIMEOUT, timeout_seconds_);
    Set(CURLOPT_NOSIGNAL, 1L);
    if (!authorities_.empty()) Set(CURLOPT_CAINFO, authorities_.c_str());
    if (request.method != "GET") {
      Set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
      Set(CURLOPT_POSTFIELDS, request.body.c_str());
      // On a reused connection that dies, libcurl would send a write again without asking.
      Set(CURLOPT_FRESH_CONNECT, 1L);
    }
    Set(CURLOPT_WRITEFUNCTION, OnBody);
    Set(CURLOPT_WRITEDATA, &response);
    Set(CURLOPT_HEADERFUNCTION, OnHeader);
    Set(CURLOPT_HEADERDATA, &response);
    Set(CURLOPT_XFERINFOFUNCTION, OnProgress);
    Set(CURLOPT_XFERINFODATA, &host_);
    Set(CURLOPT_NOPROGRESS, 0L);
  }

  sdk::Host host_;
  Endpoint endpoint_;
  long timeout_seconds_ = TimeoutSeconds();
  std::string authorities_ = EnvironmentVariable("SSL_CERT_FILE");
  std::mutex mutex_;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace

std::unique_ptr<Transport> MakeCurlTransport(const sdk::Host& host, Endpoint endpoint) {
  return std::make_unique<CurlTransport>(host, std::move(endpoint));
}

}  // namespace bottega::rest
