// The agent's process, with a pipe to each of its stdin and stdout. bottega ends whatever outlives
// the bridge.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace bottega::acp {

class AgentProcess {
 public:
  /// `argv` ends in a null. Throws std::system_error.
  explicit AgentProcess(char* const* argv);

  /// It is written during later calls of Pump, so that neither side can block the other.
  void Send(const std::string& line) { unsent_.append(line).append("\n"); }
  void CloseInput() { input_.reset(); }

  /// Waits a moment, and gives `hear` each line that came. False once the agent has gone.
  bool Pump(const std::function<void(std::string_view)>& hear);

  /// 128 + N when signal N ended it. Nothing while it runs.
  std::optional<int> exit_code() const { return exit_code_; }

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  void WriteSome();
  void ReadSome(const std::function<void(std::string_view)>& hear);

  pid_t pid_ = 0;
  File input_{nullptr, std::fclose};
  File output_{nullptr, std::fclose};
  std::string unsent_;
  std::string line_;
  std::optional<int> exit_code_;
};

}  // namespace bottega::acp
