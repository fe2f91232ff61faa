// acp-bridge. See ../bridging.hpp.
#include <chrono>
#include <iostream>

#include <bottega/profile.hpp>

#include "agent_process.hpp"
#include "client.hpp"

namespace bottega::acp {
namespace {

/// For the agent to save its state. bottega waits longer than this.
constexpr std::chrono::seconds kTimeToExit{5};

sdk::Strings PromptOnStdin(const Orders& orders, const std::filesystem::path& worktree) {
  std::ostringstream prompt;
  prompt << std::cin.rdbuf();
  if (prompt.view().empty()) return {};
  for (const std::string& name : orders.instruction_files) {
    const std::string text = IsWithin(name, worktree) ? sdk::FileText(name) : "";
    if (text.empty()) continue;
    return {
        prompt.str(),
        std::string("The project's instructions, from ").append(name).append(":\n\n").append(text)};
  }
  return {prompt.str()};
}

int Bridge(const Orders& orders, char* const* command) {
  using Clock = std::chrono::steady_clock;
  const std::filesystem::path worktree = std::filesystem::current_path();
  const auto client = std::make_unique<Client>(orders, worktree, PromptOnStdin(orders, worktree));
  AgentProcess agent(command);
  const auto carry_out = [&](const Client::Lines& lines) {
    for (const json::object& line : lines) {
      std::cout << json::serialize(line) << '\n';
      if (line.contains(kSent)) agent.Send(json::serialize(line.at(kSent)));
    }
    std::cout.flush();
  };
  const auto hear = [&](std::string_view line) {
    std::cout << line << '\n';
    carry_out(client->Hear(line));
  };
  carry_out(client->Open());
  while (!client->is_done()) {
    if (agent.Pump(hear)) continue;
    // What it said on stderr is the better message, if it failed.
    if (agent.exit_code() == 0) std::cerr << command[0] << " ended before it had answered\n";
    return std::max(agent.exit_code().value_or(1), 1);
  }
  agent.CloseInput();
  const auto deadline = Clock::now() + kTimeToExit;
  while (Clock::now() < deadline && agent.Pump(hear)) {
  }
  return 0;
}

}  // namespace
}  // namespace bottega::acp

int main(int count, char** words) {
  try {
    if (count < 3) throw std::invalid_argument("this program is for bottega's acp plugin to start");
    return bottega::acp::Bridge(bottega::sdk::Decode<bottega::acp::Orders>(words[1]), words + 2);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
