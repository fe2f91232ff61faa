// Calls a forge or a tracker through bottega's own host, for plugin_client.py.
//
// usage: plugin_driver FILE
//
// Each line of stdin is a call, {"interface", "method", "request"}, and gets one line of stdout,
// {"status", "reply"}. A list of calls is made at once, a thread each, and gets a list. Warnings
// and the debug log go to stderr. SIGINT cancels the present call and all later ones.
#include <csignal>
#include <future>
#include <iostream>

#include <bottega/call.hpp>

#include "core/host/plugin.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/log.hpp"

namespace bottega {
namespace {

namespace json = boost::json;

class LoggingReporter : public Reporter {
 public:
  void Progress(const std::string& message) override { LogLine(message); }
  void Warning(const std::string& message) override { LogLine("warning: " + message); }
};

json::value Answer(const Plugin& plugin, const json::value& call) {
  const auto* table = static_cast<const bottega_service_1*>(
      plugin.Require(call.at("interface").as_string().c_str()));
  const std::string request = json::serialize(call.at("request"));
  bottega_status status = BOTTEGA_OK;
  const std::string reply = sdk::Receive([&](const bottega_reply* sink) {
    status = table->call(plugin.self(), call.at("method").as_string().c_str(), sdk::TextOf(request),
                         sink);
    return BOTTEGA_OK;  // An error's payload is passed on as it was sent, too.
  });
  return {{"status", status}, {"reply", json::parse(reply)}};
}

json::value AnswerTogether(const Plugin& plugin, const json::array& calls) {
  std::vector<std::future<json::value>> running;
  for (const json::value& call : calls) {
    running.push_back(std::async(std::launch::async, [&] { return Answer(plugin, call); }));
  }
  json::array answers;
  for (auto& answer : running) answers.push_back(answer.get());
  return answers;
}

/// Unlike bottega's own, this handler does not end a read from stdin.
void CatchInterruptsAndReadOn() {
  CatchInterrupts();
  struct sigaction action{};
  ::sigaction(SIGINT, nullptr, &action);
  action.sa_flags |= SA_RESTART;
  ::sigaction(SIGINT, &action, nullptr);
}

void Serve(const fs::path& file) {
  std::signal(SIGPIPE, SIG_IGN);
  CatchInterruptsAndReadOn();
  LogToStandardError();
  LoggingReporter reporter;
  const Plugin plugin(SealedLibrary(file), reporter);
  for (std::string line; std::getline(std::cin, line);) {
    const json::value asked = json::parse(line);
    const json::value answer =
        asked.is_array() ? AnswerTogether(plugin, asked.as_array()) : Answer(plugin, asked);
    std::cout << json::serialize(answer) << '\n' << std::flush;
  }
}

}  // namespace
}  // namespace bottega

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::runtime_error("usage: plugin_driver FILE");
    bottega::Serve(argv[1]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
