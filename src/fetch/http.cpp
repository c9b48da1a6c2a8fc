#include "sensedrift/fetch/http.hpp"

#include <exception>
#include <memory>
#include <stdexcept>

#include <curl/curl.h>

#include "sensedrift/base/installation.hpp"
#include "sensedrift/base/strings.hpp"
#include "sensedrift/base/unicode.hpp"

namespace sensedrift::fetch {
namespace {

class Transfer {
 public:
  explicit Transfer(const Request& request) {
    if (!handle_) throw std::runtime_error{"cannot start libcurl"};
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_USERAGENT, ("sensedrift/" + std::string{version()}).c_str());
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, 10L);
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_CONNECTTIMEOUT, request.timeout_seconds);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, request.timeout_seconds);
    if (!request.token.empty()) {
      set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
      set(CURLOPT_XOAUTH2_BEARER, request.token.c_str());
    }
    // The curl and Python programs honour these; the library does not.
    for (const char* name : {"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"}) {
      if (const auto bundle = environment_variable(name)) set(CURLOPT_CAINFO, bundle->c_str());
    }
    set(CURLOPT_HEADERFUNCTION, &Transfer::on_header);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, &Transfer::on_body);
    set(CURLOPT_WRITEDATA, this);
  }

  void set(CURLoption option, auto value) { curl_easy_setopt(handle_.get(), option, value); }

  Response perform(std::function<void(std::string_view)> consume) {
    consume_ = std::move(consume);
    const auto outcome = curl_easy_perform(handle_.get());
    if (failure_) std::rethrow_exception(failure_);
    if (outcome != CURLE_OK) response_.failure = curl_easy_strerror(outcome);
    curl_off_t size = -1;
    curl_easy_getinfo(handle_.get(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &size);
    curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &response_.status);
    response_.size = size;
    response_.range_refused = outcome == CURLE_RANGE_ERROR || response_.status == 416;
    return response_;
  }

 private:
  static std::size_t on_header(char* data, std::size_t /*one*/, std::size_t size, void* self) {
    const std::string_view line{data, size};
    if (const auto colon = line.find(':'); colon != std::string_view::npos) {
      static_cast<Transfer*>(self)->response_.headers.emplace(unicode::fold(line.substr(0, colon)),
                                                              trim(line.substr(colon + 1)));
    }
    return size;
  }

  static std::size_t on_body(char* data, std::size_t /*one*/, std::size_t size, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    try {
      transfer.consume_({data, size});
      return size;
    } catch (...) {
      transfer.failure_ = std::current_exception();
      return 0;
    }
  }

  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};
  std::function<void(std::string_view)> consume_;
  std::exception_ptr failure_;
  Response response_;
};

}  // namespace

Response head(const Request& request) {
  Transfer transfer{request};
  transfer.set(CURLOPT_NOBODY, 1L);
  return transfer.perform([](std::string_view /*body*/) {});
}

Response get(const Request& request, std::uint64_t start, const std::function<void(std::string_view)>& consume) {
  Transfer transfer{request};
  transfer.set(CURLOPT_RESUME_FROM_LARGE, static_cast<curl_off_t>(start));
  return transfer.perform(consume);
}

}  // namespace sensedrift::fetch
