#include "core/kit/recordings.hpp"

#include <cmath>

#include <fmt/core.h>

#include "core/kit/harness_checks.hpp"
#include "core/system/json_file.hpp"
#include "core/system/line_splitter.hpp"

namespace bottega::kit {
namespace {

constexpr const char* kExpectedFile = "expected.json";

struct Expectation {
  std::string note;  ///< For the reader.
  int exit_code = 0;
  std::string stderr_tail;
  std::optional<bool> finished;  ///< Whether the "finished" event is emitted, and not taken back.
  sdk::RawJson result;           ///< Only the keys given here are compared.
};
BOOST_DESCRIBE_STRUCT(Expectation, (), (note, exit_code, stderr_tail, finished, result))

struct Expectations {
  static constexpr int kVersion = 1;
  int schema_version = kVersion;
  std::map<std::string, Expectation> streams;
};
BOOST_DESCRIBE_STRUCT(Expectations, (), (schema_version, streams))

Expectations ReadExpectations(const fs::path& file) {
  if (!fs::is_regular_file(file)) {
    throw Refused(file.string() + " is missing",
                  "list each recording there; `bottega plugin new NAME` writes an example");
  }
  const json::value value = ParseFile(file);
  RequireKnownVersion(value, Expectations::kVersion, file);
  auto expectations = SettingsFrom<Expectations>(value, file);
  if (expectations.streams.empty()) {
    throw Refused(file.string() + " lists no recording", R"(add each to "streams")");
  }
  for (const auto& [name, expected] : expectations.streams) {
    // A misspelt key is the author's mistake, not the plugin's.
    SettingsFrom<sdk::Result>(sdk::ToJson(expected.result),
                              fmt::format("{}, {}", file.string(), name));
  }
  return expectations;
}

void RequireSameFiles(const fs::path& directory, const Expectations& expectations) {
  const std::string index = directory / kExpectedFile;
  for (const auto& [name, expected] : expectations.streams) {
    if (fs::is_regular_file(directory / name)) continue;
    throw Refused(fmt::format("{} lists {}, which is missing", index, name),
                  "add the recording, or delete its entry");
  }
  for (const fs::path& file : ListDirectory(directory)) {
    const std::string name = file.filename();
    const bool is_other = name == kExpectedFile || name.starts_with('.') || name.ends_with(".md") ||
                          !fs::is_regular_file(file);
    if (is_other || expectations.streams.contains(name)) continue;
    throw Refused(fmt::format("{} does not list {}", index, name),
                  R"(add it to "streams", with the result that you expect)");
  }
}

void DemandMatch(const std::string& path, const json::value& expected, const json::value& found) {
  if (expected.is_object() && found.is_object()) {
    for (const auto& entry : expected.get_object()) {
      const std::string inner = path + "." + std::string(entry.key());
      DemandMatch(inner, entry.value(), found.at(entry.key()));
    }
    return;
  }
  constexpr double kRoundingError = 1e-9;
  const bool is_same =
      expected.is_number() && found.is_number()
          ? std::abs(expected.to_number<double>() - found.to_number<double>()) < kRoundingError
          : expected == found;
  if (is_same) return;
  const auto shown = [](const json::value& value) { return Clipped(OneLine(Pretty(value)), 300); };
  throw Breach(fmt::format("{} is {}, not {}", path, shown(found), shown(expected)));
}

Strings LinesOf(const fs::path& recording) {
  Strings lines;
  LineSplitter splitter([&](std::string_view line) { lines.emplace_back(line); },
                        kLongestParsedLine);
  const std::string bytes = ReadBytes(recording);
  splitter.Write(sdk::WithoutByteOrderMark(bytes));  // An editor may have added one.
  splitter.Finish();
  return lines;
}

void CheckRecording(const Fixture& fixture, const fs::path& recording,
                    const Expectation& expected) {
  const Strings lines = LinesOf(recording);
  const auto begin = [&] { return Harness(fixture.plugin).Begin(LaunchRequestFor(fixture)); };
  HarnessSession session = begin();
  // A second run, killed half way, shares the plugin with this one.
  HarnessSession killed = begin();
  for (std::size_t number = 0; number < lines.size(); ++number) {
    Feed(session, lines[number]);
    if (number % 2 == 1) Feed(killed, lines[number / 2]);
  }
  SoundResultOf(killed, {.exit_code = 137});
  const sdk::Result result = SoundResultOf(session, {expected.exit_code, expected.stderr_tail});

  json::object wanted = sdk::ToJson(expected.result).as_object();
  wanted.emplace("failure", nullptr);  // No failure is expected unless one is given.
  DemandMatch("result", wanted, sdk::ToJson(result));
  if (expected.finished) DemandMatch("finished", *expected.finished, session.has_result());
}

}  // namespace

std::vector<Check> RecordingChecks(const fs::path& directory) {
  const Expectations expectations = ReadExpectations(directory / kExpectedFile);
  RequireSameFiles(directory, expectations);
  std::vector<Check> checks;
  checks.reserve(expectations.streams.size());
  for (const auto& stream : expectations.streams) {
    checks.push_back({"stream/" + stream.first, [directory, stream](Fixture& fixture) {
                        CheckRecording(fixture, directory / stream.first, stream.second);
                      }});
  }
  return checks;
}

}  // namespace bottega::kit
