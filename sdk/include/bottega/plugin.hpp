// Write a plugin in C++: derive from any of Harness, Forge and Tracker, override, and add one
// macro.
//
//   class Mine : public bottega::sdk::Plugin, public bottega::sdk::Harness { ... };
//   BOTTEGA_PLUGIN(Mine, "mine", "1.0.0")
//
// A method reports failure by throwing bottega::sdk::Error.
#pragma once

#include <array>
#include <memory>

#include <bottega/call.hpp>
#include <bottega/forge.hpp>
#include <bottega/harness.hpp>
#include <bottega/tracker.hpp>

namespace bottega::sdk {

/// The services that the host lends.
class Host {
 public:
  explicit Host(const bottega_host* host) : host_(host) {}

  RunResult Run(const RunRequest& request) const {
    const std::string payload = Encode(request);
    return Decode<RunResult>(Receive([&](const bottega_reply* reply) {
      return host_->run(host_->context, TextOf(payload), reply);
    }));
  }
  void Debug(std::string_view text) const { Log(BOTTEGA_LOG_DEBUG, text); }
  void Warn(std::string_view text) const { Log(BOTTEGA_LOG_WARNING, text); }
  bool ShouldStop() const { return host_->should_stop(host_->context) != 0; }

 private:
  void Log(int level, std::string_view text) const {
    host_->log(host_->context, level, TextOf(text));
  }

  const bottega_host* host_;
};

/// The base of every plugin. Inherit its constructor: `using Plugin::Plugin;`.
class Plugin {
 public:
  explicit Plugin(Host host) : host_(host) {}
  const Host& host() const { return host_; }

 private:
  Host host_;
};

/// Where a session reports what the agent is doing.
class Events {
 public:
  explicit Events(const bottega_events* events) : events_(events) {}
  void Message(std::string_view text) const { Emit(BOTTEGA_EVENT_MESSAGE, text); }
  void Action(std::string_view text) const { Emit(BOTTEGA_EVENT_ACTION, text); }
  void Finished() const { Emit(BOTTEGA_EVENT_FINISHED, ""); }
  void Resumed() const { Emit(BOTTEGA_EVENT_RESUMED, ""); }
  /// These two are running totals, for the live line. The Result has the figures that count.
  void Tokens(const Usage& usage) const {
    Emit(BOTTEGA_EVENT_TOKENS, std::to_string(TokensIn(usage)));
  }
  void Cost(double usd) const { Emit(BOTTEGA_EVENT_COST, Encode(usd)); }

 private:
  void Emit(const char* kind, std::string_view text) const {
    events_->emit(events_->context, kind, TextOf(text));
  }

  const bottega_events* events_;
};

/// Reads the output of one run of the agent.
class Session {
 public:
  virtual ~Session() = default;
  virtual void ReadLine(std::string_view line, const Events& events) = 0;
  virtual Result Finish(const Exit& exit) = 0;
};

class Harness {
 public:
  virtual ~Harness() = default;
  virtual Probe Examine(const ProbeRequest& request) = 0;
  virtual Launch Prepare(const LaunchRequest& request) = 0;
  virtual std::unique_ptr<Session> Begin(const LaunchRequest& request) = 0;
};

/// One method of a forge or a tracker. One that is not overridden answers BOTTEGA_UNSUPPORTED.
template <class Request>
class Method {
 public:
  virtual ~Method() = default;
  virtual typename Request::Reply Handle(const Request& /*request*/) {
    throw Error(BOTTEGA_UNSUPPORTED, std::string("it does not do ") + Request::kMethod);
  }
};

/// Override `Reply Handle(const Request&)` for each request.
template <class... Requests>
class Service : public Method<Requests>... {
 public:
  using Method<Requests>::Handle...;

  /// Calls whichever method `name` stands for.
  std::string Route(std::string_view name, std::string_view payload) {
    std::optional<std::string> reply;
    (Attempt<Requests>(name, payload, reply), ...);
    if (!reply) throw Error(BOTTEGA_UNSUPPORTED, "unknown method " + std::string(name));
    return *reply;
  }

 private:
  template <class Request>
  void Attempt(std::string_view name, std::string_view payload, std::optional<std::string>& reply) {
    Method<Request>& method = *this;
    if (name == Request::kMethod) reply = Encode(method.Handle(Decode<Request>(payload)));
  }
};

using Forge = boost::mp11::mp_rename<ForgeRequests, Service>;
using Tracker = boost::mp11::mp_rename<TrackerRequests, Service>;

/// An issue's fields after EditIssue's `changes`. Refuses them past the limit.
inline Variables WithFields(Variables fields, const Variables& changes) {
  constexpr std::size_t kMostBytes = 48 * std::size_t{1024};
  for (const auto& [name, value] : changes) fields[name] = value;
  std::erase_if(fields, [](const auto& field) { return field.second.empty(); });
  if (Encode(fields).size() <= kMostBytes) return fields;
  throw Error(BOTTEGA_INVALID, "an issue's fields are over the limit of 48 KiB");
}

inline void Append(Strings& list, const Strings& more) {
  list.insert(list.end(), more.begin(), more.end());
}

namespace detail {

template <class P>
struct HarnessTable {
  static Harness& Self(void* self) { return *static_cast<P*>(self); }

  static bottega_status Examine(void* self, bottega_text request, const bottega_reply* reply) {
    return Respond(
        reply, [&] { return Encode(Self(self).Examine(Decode<ProbeRequest>(ViewOf(request)))); });
  }

  static bottega_status Begin(void* self, bottega_text payload, void** session,
                              const bottega_reply* reply) {
    return Respond(reply, [&] {
      const auto request = Decode<LaunchRequest>(ViewOf(payload));
      std::string launch = Encode(Self(self).Prepare(request));
      *session = Self(self).Begin(request).release();
      return launch;
    });
  }

  static void ReadLine(void* session, bottega_text line, const bottega_events* events) {
    try {
      static_cast<Session*>(session)->ReadLine(ViewOf(line), Events(events));
    } catch (...) {
      return;  // The contract says to skip a line that makes no sense.
    }
  }

  static bottega_status Finish(void* session, bottega_text exit, const bottega_reply* reply) {
    return Respond(reply, [&] {
      return Encode(static_cast<Session*>(session)->Finish(Decode<Exit>(ViewOf(exit))));
    });
  }

  static void End(void* session) { delete static_cast<Session*>(session); }

  static constexpr bottega_harness_1 kTable{Examine, Begin, ReadLine, Finish, End};
};

template <class P, class Interface>
struct ServiceTable {
  static bottega_status Call(void* self, const char* method, bottega_text request,
                             const bottega_reply* reply) {
    Interface& service = *static_cast<P*>(self);
    return Respond(reply, [&] { return service.Route(method, ViewOf(request)); });
  }

  static constexpr bottega_service_1 kTable{Call};
};

template <class P>
struct PluginTable {
  static bottega_status Open(const bottega_host* host, void** self, const bottega_reply* error) {
    return Respond(error, [&] {
      *self = new P(Host(host));
      return std::string("{}");
    });
  }

  static void Close(void* self) { delete static_cast<P*>(self); }

  static const void* FindInterface(void* /*self*/, const char* id) {
    const std::string_view wanted = id;
    if constexpr (std::is_base_of_v<Harness, P>) {
      if (wanted == BOTTEGA_HARNESS_1) return &HarnessTable<P>::kTable;
    }
    if constexpr (std::is_base_of_v<Forge, P>) {
      if (wanted == BOTTEGA_FORGE_1) return &ServiceTable<P, Forge>::kTable;
    }
    if constexpr (std::is_base_of_v<Tracker, P>) {
      if (wanted == BOTTEGA_TRACKER_1) return &ServiceTable<P, Tracker>::kTable;
    }
    return nullptr;
  }

  static constexpr auto kInterfaces = [] {
    std::array<const char*, 4> ids{};
    std::size_t count = 0;
    if (std::is_base_of_v<Harness, P>) ids.at(count++) = BOTTEGA_HARNESS_1;
    if (std::is_base_of_v<Forge, P>) ids.at(count++) = BOTTEGA_FORGE_1;
    if (std::is_base_of_v<Tracker, P>) ids.at(count++) = BOTTEGA_TRACKER_1;
    return ids;
  }();

  static constexpr bottega_plugin Make(const char* name, const char* version) {
    return {BOTTEGA_ABI_VERSION, name, version, kInterfaces.data(), Open, Close, FindInterface};
  }
};

}  // namespace detail
}  // namespace bottega::sdk

/// Exports `Class` as the plugin `name`. Use it once, outside any namespace.
#define BOTTEGA_PLUGIN(Class, name, version)                                                       \
  extern "C" const bottega_plugin* bottega_plugin_entry(void) {                                    \
    static constexpr auto kPlugin = bottega::sdk::detail::PluginTable<Class>::Make(name, version); \
    return &kPlugin;                                                                               \
  }
