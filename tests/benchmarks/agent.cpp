// Stands in for `claude` at next to no cost. $BENCH_STAGE/<role> lists what a role does, one order
// a line: "sleep SECONDS", "edit", "signal VERDICT", "print FILE", "leave FILE" or "say JSON-TEXT".
// For one node, <role>.<node> takes its place.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <thread>

namespace {

namespace fs = std::filesystem;

std::string Variable(const char* name, const char* fallback = "") {
  const char* value = std::getenv(name);
  return value == nullptr ? fallback : value;
}

long long Nanoseconds() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

void Run(std::initializer_list<std::string> words) {
  std::array<char*, 8> argv{};
  for (std::size_t at = 0; const std::string& word : words)
    argv.at(at++) = const_cast<char*>(word.c_str());
  std::cout.flush();
  pid_t child = 0;
  if (::posix_spawnp(&child, argv[0], nullptr, nullptr, argv.data(), environ) == 0)
    ::waitpid(child, nullptr, 0);
}

void Obey(const std::string& order, const std::string& argument) {
  const fs::path run_dir = Variable("BOTTEGA_RUN_DIR");
  if (order == "sleep") std::this_thread::sleep_for(std::chrono::seconds(std::stoi(argument)));
  if (order == "edit")
    std::ofstream("work-" + Variable("BOTTEGA_SUBJECT") + ".txt") << Nanoseconds() << '\n';
  if (order == "signal") Run({Variable("BOTTEGA_BIN"), "signal", run_dir, argument, "because"});
  if (order == "print") Run({"cat", argument});
  if (order == "leave")
    fs::copy_file(argument, run_dir / "scratch" / fs::path(argument).filename());
  if (order != "say") return;
  std::cout << '\n'
            << R"({"type":"result","subtype":"success","is_error":false,"total_cost_usd":0.01,)"
            << R"("usage":{"input_tokens":1,"output_tokens":1},"result":)" << argument << "}\n";
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == "--version") {
    std::cout << "2.1.358 (Claude Code)\n";
    return 0;
  }
  const fs::path stage = Variable("BENCH_STAGE");
  const std::string role = Variable("BOTTEGA_ROLE", "peer");
  std::ofstream(stage / "starts", std::ios::app) << role << ' ' << Nanoseconds() << '\n';
  const fs::path own = stage / (role + "." + Variable("BOTTEGA_SUBJECT"));
  std::ifstream orders(fs::exists(own) ? own : stage / role);
  for (std::string order, argument; orders >> order && std::getline(orders, argument);)
    Obey(order, argument.empty() ? "" : argument.substr(1));
  return 0;
}
