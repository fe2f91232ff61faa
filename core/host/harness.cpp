#include "core/host/harness.hpp"

#include "core/host/exchange.hpp"

namespace bottega {

HarnessSession::HarnessSession(const Plugin& plugin, const bottega_harness_1& table,
                               const sdk::LaunchRequest& request)
    : plugin_(plugin), table_(table), session_(nullptr, table.end) {
  launch_ = Exchange<sdk::Launch>(plugin, request, [&](auto payload, auto* reply) {
    void* session = nullptr;
    const bottega_status status = table.begin(plugin.self(), payload, &session, reply);
    if (status == BOTTEGA_OK) session_.reset(session);
    return status;
  });
  if (launch_.argv.empty()) throw plugin.BadReply(std::runtime_error("its launch has no argv"));
  for (const auto& [name, content] : launch_.files) {
    if (fs::path(name).filename() == name) continue;
    throw plugin.BadReply(std::runtime_error("a file of its launch is named by a path: " + name));
  }
}

void HarnessSession::ReadLine(std::string_view line, const EventSink& on_event) {
  auto receive = [&](std::string_view kind, std::string_view text) {
    if (kind == BOTTEGA_EVENT_FINISHED) has_result_ = true;
    if (kind == BOTTEGA_EVENT_RESUMED) has_result_ = false;
    on_event(kind, text);
  };
  const auto emit = [](void* context, const char* kind, bottega_text text) noexcept {
    (*static_cast<decltype(receive)*>(context))(kind, sdk::ViewOf(text));
  };
  const bottega_events events{&receive, emit};
  table_.read_line(session_.get(), sdk::TextOf(line), &events);
}

sdk::Result HarnessSession::Finish(const sdk::Exit& exit) {
  return Exchange<sdk::Result>(plugin_, exit, [&](auto payload, auto* reply) {
    return table_.finish(session_.get(), payload, reply);
  });
}

Harness::Harness(const Plugin& plugin)
    : plugin_(&plugin),
      table_(static_cast<const bottega_harness_1*>(plugin.Require(BOTTEGA_HARNESS_1))) {
  if (table_->probe == nullptr || table_->begin == nullptr || table_->read_line == nullptr ||
      table_->finish == nullptr || table_->end == nullptr) {
    throw plugin.BadReply(std::runtime_error("its harness table has a null member"));
  }
}

sdk::Probe Harness::Probe(const sdk::ProbeRequest& request) const {
  return Exchange<sdk::Probe>(*plugin_, request, [&](auto payload, auto* reply) {
    return table_->probe(plugin_->self(), payload, reply);
  });
}

HarnessSession Harness::Begin(const sdk::LaunchRequest& request) const {
  return {*plugin_, *table_, request};
}

}  // namespace bottega
