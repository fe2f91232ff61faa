#pragma once

#include "core/host/harness.hpp"
#include "core/overview/named_work.hpp"
#include "core/system/line_splitter.hpp"

namespace bottega::overview {

/// Reads a receipt's events.jsonl through its harness's plugin, also while it grows. Without that
/// plugin, each line is given as a message.
class Replay {
 public:
  Replay(Context& context, const StoredRun& run, HarnessSession::EventSink on_event);
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;

  void ReadNew();
  void Finish();

 private:
  void ReadLine(std::string_view line);

  fs::path path_;
  HarnessSession::EventSink on_event_;
  std::optional<HarnessSession> session_;
  LineSplitter lines_;
  Descriptor file_;
};

}  // namespace bottega::overview
