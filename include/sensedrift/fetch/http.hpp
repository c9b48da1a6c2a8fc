#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace sensedrift::fetch {

struct Request {
  std::string url;
  std::string token;         ///< Never sent on to another host.
  long timeout_seconds = 0;  ///< To connect, and for a silence.
};

struct Response {
  long status = 0;
  std::string failure;  ///< Why the transfer broke off; empty if it did not.
  bool range_refused = false;
  /// By lower-case name, over all redirects; the first of a name stands.
  std::map<std::string, std::string> headers;
  std::int64_t size = -1;  ///< Of the body, if it is known.
};

Response head(const Request& request);

/// Passes the body from byte `start` on to `consume`. The body of an error is not passed.
Response get(const Request& request, std::uint64_t start, const std::function<void(std::string_view)>& consume);

}  // namespace sensedrift::fetch
