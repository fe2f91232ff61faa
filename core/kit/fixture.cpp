#include "core/kit/fixture.hpp"

#include <future>

#include <bottega/call.hpp>
#include <fmt/core.h>

namespace bottega::kit {

Answer Ask(const std::string& name,
           const std::function<bottega_status(const bottega_reply*)>& call) {
  try {
    return {.payload = sdk::Receive(call)};
  } catch (const sdk::Error& error) {
    Demand(error.status() > BOTTEGA_OK && error.status() <= BOTTEGA_UNSUPPORTED,
           fmt::format("{} ended with {}, which is not a status", name, error.status()));
    Demand(!error.problem().message.empty(), name + " failed without an <error> that says why");
    return {.status = error.status(), .problem = error.problem()};
  }
}

std::string WithUnknownKeys(const std::string& request, const Strings& within) {
  constexpr const char* kKey = "added_by_a_later_bottega";
  const sdk::json::value addition = sdk::json::parse(R"({"list": [1, null, "two"]})");
  sdk::json::object payload = sdk::json::parse(request, {}, sdk::LenientParsing()).as_object();
  payload[kKey] = addition;
  for (const std::string& key : within) payload.at(key).as_object()[kKey] = addition;
  return sdk::json::serialize(payload);
}

void AtOnce(int threads, const std::function<void(int)>& work) {
  std::vector<std::future<void>> running;
  running.reserve(threads);
  for (int number = 0; number < threads; ++number) {
    running.push_back(std::async(std::launch::async, work, number));
  }
  for (std::future<void>& thread : running) thread.get();
}

}  // namespace bottega::kit
