#include "core/kit/service_checks.hpp"

#include <bottega/call.hpp>
#include <bottega/forge.hpp>
#include <bottega/tracker.hpp>
#include <fmt/core.h>

#include "core/host/service.hpp"
#include "core/process/command.hpp"

namespace bottega::kit {
namespace {

constexpr const char* kToken = "a-token-from-the-kit";

struct MethodOf {
  std::string name;
  std::string (*request_about)(const sdk::Remote&);
  void (*read_reply)(const std::string&);

  bool only_reads() const {
    return Has(Strings{"describe", "find", "get", "list"}, name.substr(0, name.find('_')));
  }
};

struct Interface {
  const char* id;
  std::vector<MethodOf> methods;
};

template <class Request>
MethodOf Described() {
  const auto request_about = [](const sdk::Remote& repository) {
    Request request{};
    request.repository = repository;
    return sdk::Encode(request);
  };
  const auto read_reply = [](const std::string& reply) {
    sdk::Decode<typename Request::Reply>(reply);
  };
  return {Request::kMethod, request_about, read_reply};
}

template <class... Requests>
std::vector<MethodOf> MethodsIn(boost::mp11::mp_list<Requests...> /*requests*/) {
  return {Described<Requests>()...};
}

/// An empty clone whose remote is gone. It names no host, so nothing is there to be reached.
sdk::Remote MissingRepository(const Fixture& fixture) {
  const fs::path git_dir = fixture.ground.worktree() / ".git";
  const Completed made =
      RunCommand({.argv = {"git", "init", "--quiet", fixture.ground.worktree()}});
  if (!made.ok()) throw Skip("git cannot make a repository: " + made.err);
  const fs::path missing = fixture.ground.root / "missing.git";
  return {.url = missing, .path = missing, .git_dir = git_dir, .token = kToken};
}

Answer AskService(const Fixture& fixture, const Interface& interface, const std::string& method,
                  const std::string& request) {
  const auto& table = Service(fixture.plugin, interface.id).table();
  return Ask(method, [&](const bottega_reply* reply) {
    return table.call(fixture.plugin.self(), method.c_str(), sdk::TextOf(request), reply);
  });
}

void CheckUnknownMethod(const Fixture& fixture, const Interface& interface) {
  Demand(AskService(fixture, interface, "added_by_a_later_bottega", "{}").status ==
             BOTTEGA_UNSUPPORTED,
         "a method that it does not know must end with BOTTEGA_UNSUPPORTED");
}

void CheckBadRequests(const Fixture& fixture, const Interface& interface) {
  for (const MethodOf& method : interface.methods) {
    for (const char* request : {"", "{", "[]", R"({"repository": 7})"}) {
      const Answer answer = AskService(fixture, interface, method.name, request);
      // A read-only method may ignore its request.
      const bool is_right = answer.status == BOTTEGA_INVALID ||
                            answer.status == BOTTEGA_UNSUPPORTED ||
                            (answer.status == BOTTEGA_OK && method.only_reads());
      Demand(is_right, fmt::format("{} must end with BOTTEGA_INVALID for the request '{}'",
                                   method.name, request));
    }
  }
}

void CheckMissingRepository(const Fixture& fixture, const Interface& interface) {
  const sdk::Remote repository = MissingRepository(fixture);
  for (const MethodOf& method : interface.methods) {
    if (!method.only_reads()) continue;
    const Answer answer =
        AskService(fixture, interface, method.name, method.request_about(repository));
    if (answer.status == BOTTEGA_OK) method.read_reply(answer.payload);
    Demand(answer.status != BOTTEGA_FAILED,
           fmt::format("{} ended with BOTTEGA_FAILED, which is for the plugin's own faults: {}",
                       method.name, answer.problem.message));
    Demand(!Contains(answer.payload + sdk::Encode(answer.problem), kToken),
           method.name + " repeats the token in its answer");
  }
}

void CheckServiceIgnoresUnknownKeys(const Fixture& fixture, const Interface& interface) {
  const sdk::Remote repository = MissingRepository(fixture);
  for (const MethodOf& method : interface.methods) {
    if (!method.only_reads()) continue;
    const std::string request = method.request_about(repository);
    const Answer plain = AskService(fixture, interface, method.name, request);
    const Answer later =
        AskService(fixture, interface, method.name, WithUnknownKeys(request, {"repository"}));
    Demand(later.status == plain.status,
           method.name + " does not ignore a key that it does not know");
  }
}

void CheckConcurrentCalls(const Fixture& fixture, const Interface& interface) {
  const sdk::Remote repository = MissingRepository(fixture);
  for (const MethodOf& method : interface.methods) {
    if (!method.only_reads()) continue;
    const auto status = [&] {
      return AskService(fixture, interface, method.name, method.request_about(repository)).status;
    };
    const bottega_status alone = status();
    AtOnce(4, [&](int /*number*/) {
      Demand(status() == alone, method.name + " ends differently when it is called again at once");
    });
  }
}

std::vector<Check> ChecksOfService(const std::string& group, const Interface& interface) {
  const auto check = [&](const char* name, void (*run)(const Fixture&, const Interface&)) {
    return Check{group + "/" + name,
                 [run, interface](Fixture& fixture) { run(fixture, interface); }};
  };
  return {check("unknown-method", CheckUnknownMethod), check("bad-requests", CheckBadRequests),
          check("missing-repository", CheckMissingRepository),
          check("unknown-keys", CheckServiceIgnoresUnknownKeys),
          check("concurrent-calls", CheckConcurrentCalls)};
}

}  // namespace

std::vector<Check> ForgeChecks() {
  return ChecksOfService("forge", {BOTTEGA_FORGE_1, MethodsIn(sdk::ForgeRequests{})});
}

std::vector<Check> TrackerChecks() {
  return ChecksOfService("tracker", {BOTTEGA_TRACKER_1, MethodsIn(sdk::TrackerRequests{})});
}

}  // namespace bottega::kit
