#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace bottega {

/// Something that takes a while: an agent, a test run or a wait.
struct Activity {
  std::string node;  ///< Whose it is, where several work at once.
  std::string name;  ///< A role, or a word such as "tests".
  std::string model;
  std::string detail;                 ///< What it is doing just now.
  std::optional<std::int64_t> until;  ///< When a wait ends, in epoch seconds.
  std::optional<std::int64_t> tokens;
  std::optional<double> cost_usd;  ///< Of its node, so far.
  bool is_wait = false;
};

/// An activity's place on the screen. It goes when this does.
class LiveLine {
 public:
  virtual ~LiveLine() = default;
  /// Its node stays the same.
  virtual void Update(Activity activity) = 0;
};

/// Where the core tells the user what is going on. It prints nothing itself.
class Reporter {
 public:
  virtual ~Reporter() = default;
  virtual void Progress(const std::string& message) = 0;
  virtual void Warning(const std::string& message) = 0;
  /// Says that something starts, to those who see no live line for it.
  virtual void Starting(const std::string& message) { Progress(message); }
  /// Null when nobody is watching.
  virtual std::unique_ptr<LiveLine> Show(const Activity& /*activity*/) { return nullptr; }
};

class SilentReporter : public Reporter {
 public:
  void Progress(const std::string& /*message*/) override {}
  void Warning(const std::string& /*message*/) override {}
};

/// Starts each message, and each live line, with the name of a node.
class LabelledReporter : public Reporter {
 public:
  LabelledReporter(Reporter& to, std::string label) : to_(to), label_(std::move(label)) {}

  void Progress(const std::string& message) override { to_.Progress(Labelled(message)); }
  void Warning(const std::string& message) override { to_.Warning(Labelled(message)); }
  void Starting(const std::string& message) override { to_.Starting(Labelled(message)); }
  std::unique_ptr<LiveLine> Show(const Activity& activity) override {
    Activity labelled = activity;
    labelled.node = label_;
    return to_.Show(labelled);
  }

 private:
  std::string Labelled(const std::string& message) const {
    return label_.empty() ? message : label_ + ": " + message;
  }

  Reporter& to_;
  std::string label_;
};

}  // namespace bottega
