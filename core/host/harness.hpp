#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include <bottega/harness.hpp>

#include "core/host/plugin.hpp"

namespace bottega {

/// A longer line of output is not passed to the plugin.
inline constexpr std::size_t kLongestParsedLine = 16 * kMebibyte;

/// One run of an agent, as its plugin reads it.
class HarnessSession {
 public:
  using EventSink = std::function<void(std::string_view kind, std::string_view text)>;

  HarnessSession(const Plugin& plugin, const bottega_harness_1& table,
                 const sdk::LaunchRequest& request);

  const sdk::Launch& launch() const { return launch_; }
  void ReadLine(std::string_view line, const EventSink& on_event);
  /// Whether the lines so far hold the result, by the plugin's last word on it.
  bool has_result() const { return has_result_; }
  sdk::Result Finish(const sdk::Exit& exit);

 private:
  const Plugin& plugin_;
  const bottega_harness_1& table_;
  std::unique_ptr<void, void (*)(void*)> session_;
  sdk::Launch launch_;
  bool has_result_ = false;
};

/// bottega.harness/1, typed.
class Harness {
 public:
  explicit Harness(const Plugin& plugin);

  const Plugin& plugin() const { return *plugin_; }
  sdk::Probe Probe(const sdk::ProbeRequest& request) const;
  HarnessSession Begin(const sdk::LaunchRequest& request) const;

 private:
  const Plugin* plugin_;
  const bottega_harness_1* table_;
};

}  // namespace bottega
