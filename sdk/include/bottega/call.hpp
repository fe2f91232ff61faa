// Both ends of a call across the C boundary.
#pragma once

#include <bottega/json.hpp>

namespace bottega::sdk {

inline bottega_text TextOf(std::string_view text) { return {text.data(), text.size()}; }
inline std::string_view ViewOf(bottega_text text) { return {text.data, text.size}; }

/// The caller's end: makes `call(reply)` and returns the payload. Throws Error if it fails.
template <class Call>
std::string Receive(const Call& call) {
  std::string payload = "{}";
  const auto keep = [](void* context, bottega_text text) noexcept {
    static_cast<std::string*>(context)->assign(ViewOf(text));
  };
  const bottega_reply reply{&payload, keep};
  const bottega_status status = call(&reply);
  if (status != BOTTEGA_OK) throw Error(status, Decode<Problem>(payload));
  return payload;
}

/// The callee's end: sends the payload that `answer()` returns, or the error that it throws.
template <class Answer>
bottega_status Respond(const bottega_reply* reply, Answer answer) noexcept {
  const auto send = [reply](bottega_status status, const std::string& payload) {
    reply->send(reply->context, TextOf(payload));
    return status;
  };
  try {
    try {
      return send(BOTTEGA_OK, answer());
    } catch (const Error& error) {
      return send(error.status(), Encode(error.problem()));
    } catch (const JsonError& error) {
      return send(BOTTEGA_INVALID, Encode(Problem{.message = error.what()}));
    } catch (const std::exception& error) {
      return send(BOTTEGA_FAILED, Encode(Problem{.message = error.what()}));
    }
  } catch (...) {
    return BOTTEGA_FAILED;
  }
}

}  // namespace bottega::sdk
