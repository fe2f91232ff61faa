#include "bd.hpp"

#include <filesystem>

#include <bottega/profile.hpp>

namespace bottega::beads {
namespace {

constexpr int kSecondsToAnswer = 600;

std::string LockFileOf(const sdk::Remote& repository) {
  const std::string folder = repository.git_dir + "/bottega";
  std::error_code shown_by_the_lock;
  std::filesystem::create_directory(folder, shown_by_the_lock);
  return folder + "/beads.lock";
}

/// Null if it is not JSON. Later versions of bd wrap it in an envelope.
json::value Unwrapped(const std::string& printed) {
  boost::system::error_code error;
  json::value value = json::parse(printed, error, {}, sdk::LenientParsing());
  const bool is_wrapped =
      JsonView(&value)["schema_version"].exists() && value.as_object().contains("data");
  return is_wrapped ? std::move(value.at("data")) : std::move(value);
}

sdk::Error FailureIn(const std::string& verb, const sdk::RunResult& result) {
  std::string complaint = result.err.substr(0, result.err.find_last_not_of('\n') + 1);
  for (const std::string& printed : {result.err, result.out}) {
    const json::value value = Unwrapped(printed);
    if (!JsonView(&value)["error"].text().empty()) complaint = JsonView(&value)["error"].text();
  }
  if (complaint.find("no beads database") != std::string::npos)
    return {BOTTEGA_INVALID, "this repository has no beads database", "bd init"};
  return {BOTTEGA_UNAVAILABLE, "bd " + verb + " failed: " + complaint,
          "see that this works in your checkout: bd list"};
}

}  // namespace

Bd::Bd(const sdk::Host& host, const sdk::Remote& repository)
    : host_(host),
      checkout_(repository.checkout.empty() ? repository.git_dir : repository.checkout),
      lock_(host, LockFileOf(repository), "the beads database") {}

json::value Bd::Run(sdk::Strings words, const std::string& input) const {
  const std::string verb = words.front();
  words.insert(words.begin(), "bd");
  words.emplace_back("--json");
  sdk::RunResult result;
  try {
    result = host_.Run(
        {.argv = words, .cwd = checkout_, .input = input, .timeout_seconds = kSecondsToAnswer});
  } catch (const sdk::Error& error) {
    throw sdk::Error(error.status(), error.what(), "install beads, until this works: bd list");
  }
  if (result.exit_code != 0) throw FailureIn(verb, result);
  json::value value = Unwrapped(result.out);
  // bd reports some failures on stderr alone, and exits with 0.
  if (!value.is_structured()) throw FailureIn(verb, result);
  return value;
}

json::array Bd::Rows(sdk::Strings words, const std::string& input) const {
  json::value value = Run(std::move(words), input);
  if (value.is_array()) return std::move(value.get_array());
  json::array rows;
  rows.push_back(std::move(value));
  return rows;
}

void Bd::WarnOfVersionThatLosesChanges() const {
  const json::value about = Run({"version"});
  if (JsonView(&about)["version"].text() != "1.0.4") return;
  host_.Warn(
      "bd 1.0.4 can undo changes to issues, as it imports an old issues.jsonl over newer ones. "
      "Install a later version");
}

std::string Bd::Account() const {
  for (const char* variable : {"BEADS_ACTOR", "BD_ACTOR"}) {
    if (std::string actor = sdk::VariableOf({}, variable); !actor.empty()) return actor;
  }
  const std::string name =
      host_.Run({.argv = {"git", "config", "user.name"}, .cwd = checkout_}).out;
  return name.empty() ? sdk::VariableOf({}, "USER") : name.substr(0, name.find('\n'));
}

std::string ListFlag(const std::string& flag, const sdk::Strings& values) {
  std::string row;
  for (const std::string& value : values) {
    row += row.empty() ? "\"" : ",\"";
    for (const char letter : value) row.append(letter == '"' ? 2 : 1, letter);
    row += '"';
  }
  return flag + "=" + row;
}

}  // namespace bottega::beads
