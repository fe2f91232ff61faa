#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fmt/core.h>

#include "core/kit/harness_checks.hpp"

namespace bottega::kit {
namespace {

/// Feeds the line from the very end of readable memory, so that to read past it is to crash.
void FeedAtTheEdge(HarnessSession& session, std::string_view line) {
  const std::size_t page = ::getpagesize();
  const std::size_t readable = (line.size() / page + 1) * page;
  void* mapped =
      ::mmap(nullptr, readable + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw SystemError("map memory");
  const auto unmap = [&](void* memory) { ::munmap(memory, readable + page); };
  const std::unique_ptr<void, decltype(unmap)> owner(mapped, unmap);
  char* edge = static_cast<char*>(mapped) + readable;
  if (::mprotect(edge, page, PROT_NONE) != 0) throw SystemError("protect memory");
  std::ranges::copy_backward(line, edge);
  Feed(session, {edge - line.size(), line.size()});
}

Strings GarbageLines() {
  std::string every_byte;
  for (int byte = 0; byte < 256; ++byte) {
    if (byte != '\n') every_byte += static_cast<char>(byte);
  }
  return {"",
          "\r",
          "{",
          "{}",
          "[]",
          "null",
          "1e999",
          R"("quotes" and a backslash \)",
          R"({"type": 7, "message": [], "item": "", "error": true, "usage": -1})",
          R"({"type": "result", "text": "cut sh)",
          R"({"text": "half a pair: \ud83d"})",
          "%s%s%s%n",
          "\x1b[31mred\x1b[0m",
          every_byte,
          std::string(100000, '[')};
}

void CheckGarbageLines(Fixture& fixture) {
  HarnessSession session = BeginOrSkip(fixture, LaunchRequestFor(fixture));
  for (const std::string& line : GarbageLines()) FeedAtTheEdge(session, line);
  SoundResultOf(session, {});
}

void CheckHugeLines(Fixture& fixture) {
  HarnessSession session = BeginOrSkip(fixture, LaunchRequestFor(fixture));
  std::string line = R"({"text": ")";
  line.resize(kLongestParsedLine - 2, 'x');
  line += "\"}";
  FeedAtTheEdge(session, line);
  FeedAtTheEdge(session, std::string(kLongestParsedLine, 'x'));
  SoundResultOf(session, {});
}

std::size_t HeapInUse() {
  const struct mallinfo2 heap = ::mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

void CheckBoundedMemory(Fixture& fixture) {
  constexpr std::size_t kFed = 64 * kMebibyte;
  HarnessSession session = BeginOrSkip(fixture, LaunchRequestFor(fixture));
  const std::string line = R"({"text": ")" + std::string(kMebibyte / 16, 'x') + "\"}";
  const std::size_t before = HeapInUse();
  for (std::size_t fed = 0; fed < kFed; fed += line.size()) Feed(session, line);
  const std::size_t kept = std::max(HeapInUse(), before) - before;
  Demand(kept < kFed / 2, fmt::format("it holds {} MiB after reading {} MiB of output",
                                      kept / kMebibyte, kFed / kMebibyte));
}

void CheckBadExit(Fixture& fixture) {
  for (const int exit_code : {1, 2, 127, 130, 137, 143, 0}) {
    HarnessSession session = BeginOrSkip(fixture, LaunchRequestFor(fixture));
    const sdk::Result result =
        SoundResultOf(session, {.exit_code = exit_code, .stderr_tail = "it broke\n"});
    const auto invented = [&](const char* what) {
      return fmt::format("it reports {} for an agent that printed nothing and exited with {}", what,
                         exit_code);
    };
    Demand(result.final_message.empty(), invented("a final message"));
    Demand(result.models.empty(), invented("a model"));
    Demand(!result.cost_usd, invented("a cost, not null,"));
  }
}

void CheckProseIsNoFailure(Fixture& fixture) {
  HarnessSession session = BeginOrSkip(fixture, LaunchRequestFor(fixture));
  Feed(session, "I fixed how the client handles a 429 rate limit, a usage limit and a 401.");
  const sdk::Result result = SoundResultOf(session, {});
  if (!result.failure || result.failure->kind == sdk::FailureKind::kOther) return;
  throw Breach(fmt::format(R"(it reads the failure "{}" from a sentence that only speaks of one)",
                           sdk::NameOf(result.failure->kind)));
}

void CheckSessionsAreApart(Fixture& fixture) {
  constexpr int kSessions = 4;
  const auto begin = [&] { return BeginOrSkip(fixture, LaunchRequestFor(fixture)); };
  const auto read = [](HarnessSession session, int number) {
    for (int line = 0; line < 200; ++line) Feed(session, fmt::format("{} of {}", line, number));
    return SoundResultOf(session, {}).final_message;
  };
  Strings alone;
  alone.reserve(kSessions);
  for (int number = 0; number < kSessions; ++number) alone.push_back(read(begin(), number));
  const std::string complaint = "a session's result changes when another session is open";

  // Interleave on one thread first, which reliably finds shared state. `other` gets no finish().
  HarnessSession first = begin();
  HarnessSession other = begin();
  Feed(other, "a line of the other session");
  Demand(read(std::move(first), 0) == alone[0], complaint);
  AtOnce(kSessions, [&](int number) {
    for (int round = 0; round < 5; ++round)
      Demand(read(begin(), number) == alone[number], complaint);
  });
}

}  // namespace

void Feed(HarnessSession& session, std::string_view line) {
  session.ReadLine(line, [](std::string_view /*kind*/, std::string_view /*text*/) {});
}

sdk::Result SoundResultOf(HarnessSession& session, const sdk::Exit& exit) {
  sdk::Result result;
  try {
    result = session.Finish(exit);
  } catch (const PluginError& error) {
    throw Breach(
        fmt::format("finish failed ({}); an agent's failure belongs in the result, with "
                    "BOTTEGA_OK",
                    error.what()));
  }
  Demand(!result.failure || !result.failure->message.empty(), "its failure has no message");
  const sdk::Usage usage = result.usage.value_or(sdk::Usage{});
  const auto fewest =
      std::min({usage.input_tokens, usage.cached_input_tokens, usage.output_tokens});
  Demand(fewest >= 0 && result.cost_usd.value_or(0) >= 0, "its usage or cost is negative");
  return result;
}

std::vector<Check> SessionChecks() {
  return {{"harness/garbage-lines", CheckGarbageLines},
          {"harness/huge-lines", CheckHugeLines},
          {"harness/bounded-memory", CheckBoundedMemory},
          {"harness/bad-exit", CheckBadExit},
          {"harness/prose-is-no-failure", CheckProseIsNoFailure},
          {"harness/concurrent-sessions", CheckSessionsAreApart}};
}

}  // namespace bottega::kit
