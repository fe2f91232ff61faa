#include "agent_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

namespace bottega::acp {
namespace {

constexpr int kMomentMilliseconds = 500;
constexpr int kEndingMilliseconds = 10;
/// The rest of a longer line is dropped. It is more than bottega passes to a plugin.
constexpr std::size_t kLongestLine = std::size_t{32} << 20U;

void Require(int code, const std::string& what) {
  if (code != 0) throw std::system_error(code, std::generic_category(), what);
}

std::pair<std::FILE*, std::FILE*> OpenPipe() {
  std::array<int, 2> ends{};
  Require(::pipe2(ends.data(), O_CLOEXEC) == 0 ? 0 : errno, "cannot make a pipe");
  return {::fdopen(ends[0], "r"), ::fdopen(ends[1], "w")};
}

int DescriptorOf(std::FILE* file) { return file == nullptr ? -1 : ::fileno(file); }

}  // namespace

AgentProcess::AgentProcess(char* const* argv) {
  const auto [its_input, our_input] = OpenPipe();
  const File agents_input(its_input, std::fclose);
  input_.reset(our_input);
  const auto [our_output, its_output] = OpenPipe();
  const File agents_output(its_output, std::fclose);
  output_.reset(our_output);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, ::fileno(its_input), STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, ::fileno(its_output), STDOUT_FILENO);
  const int code = ::posix_spawnp(&pid_, argv[0], &actions, nullptr, argv, environ);
  ::posix_spawn_file_actions_destroy(&actions);
  Require(code, std::string("cannot start ") + argv[0]);
  ::fcntl(::fileno(our_input), F_SETFL, O_NONBLOCK);
  // Only now, or the agent would inherit it.
  std::signal(SIGPIPE, SIG_IGN);
}

// Its exit is not told from the end of its output, which a command that it left running may hold.
bool AgentProcess::Pump(const std::function<void(std::string_view)>& hear) {
  int status = 0;
  if (!exit_code_ && ::waitpid(pid_, &status, WNOHANG) == pid_)
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  std::array<pollfd, 2> ends{{{DescriptorOf(output_.get()), POLLIN, 0},
                              {unsent_.empty() ? -1 : DescriptorOf(input_.get()), POLLOUT, 0}}};
  ::poll(ends.data(), ends.size(),
         exit_code_ ? 0 : (output_ ? kMomentMilliseconds : kEndingMilliseconds));
  if (ends[1].revents != 0) WriteSome();
  if (ends[0].revents != 0) ReadSome(hear);
  return !exit_code_ || ends[0].revents != 0;
}

void AgentProcess::WriteSome() {
  const ssize_t count = ::write(::fileno(input_.get()), unsent_.data(), unsent_.size());
  if (count >= 0) unsent_.erase(0, static_cast<std::size_t>(count));
  if (count < 0 && errno == EPIPE) CloseInput();
}

void AgentProcess::ReadSome(const std::function<void(std::string_view)>& hear) {
  std::array<char, 65536> buffer{};
  const ssize_t count = ::read(::fileno(output_.get()), buffer.data(), buffer.size());
  if (count == 0) output_.reset();
  std::string_view bytes(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  while (!bytes.empty()) {
    const std::size_t end = bytes.find('\n');
    line_.append(bytes.substr(0, std::min(end, kLongestLine - line_.size())));
    if (end == std::string_view::npos) return;
    hear(line_);
    line_.clear();
    bytes.remove_prefix(end + 1);
  }
}

}  // namespace bottega::acp
