#include "core/campaign/record.hpp"

#include <charconv>

#include <fmt/core.h>

#include "core/campaign/routes.hpp"
#include "core/system/json_file.hpp"

namespace bottega::campaign {
namespace {

constexpr std::string_view kNamespace = "pipeline.";
constexpr const char* kVersionField = "pipeline.version";
constexpr const char* kStepField = "pipeline.step";

constexpr std::size_t kLogBytes = 12000;
constexpr std::size_t kLineBytes = 300;
constexpr std::size_t kDetailBytes = 1000;
constexpr std::size_t kMostConflicts = 30;
constexpr std::size_t kMostMarks = 100;

std::string LineFor(const engine::Entered& entered) { return "entered " + entered.step; }
std::string LineFor(const engine::Finished& /*finished*/) { return "finished"; }
std::string LineFor(const ProofsLapsed& /*lapsed*/) { return "the settings changed"; }
std::string LineFor(const Noted& noted) { return "note: " + noted.text; }

std::string LineFor(const engine::Parked& parked) {
  return fmt::format("parked, {}: {}", parked.stop.reason, parked.stop.detail);
}

std::string LineFor(const Proposed& proposed) {
  return fmt::format("delivered {} {}", proposed.commit, proposed.url);
}

std::string LineFor(const engine::WorkFinished& finished) {
  if (finished.run == 0) return {};
  const std::string outcome = finished.failure ? finished.failure->reason : finished.signal;
  return fmt::format("run {} of {} on {}: {} {}", finished.run, finished.worker,
                     finished.subject.empty() ? "its documents" : finished.subject,
                     outcome.empty() ? "done" : outcome, finished.reason);
}

std::string LineFor(const engine::FloorChecked& checked) {
  return fmt::format("{} ({}): {}", checked.floor, sdk::NameOf(checked.answer), checked.detail);
}

std::string LineFor(const auto& /*event*/) { return {}; }

template <class List>
void KeepLast(List& list, std::size_t count) {
  if (list.size() > count) list.erase(list.begin(), list.end() - static_cast<long>(count));
}

void Shrink(Progress& progress) {
  const auto clip = [](std::string& text) { text = Clipped(text, kDetailBytes); };
  engine::Position& position = progress.position;
  position.limits.clear();  // They are the manifest's.
  progress.checks = progress.ChecksOf(progress.tree);
  for (engine::FloorChecked& checked : progress.checks) clip(checked.detail);
  for (auto& [floor, checked] : position.floors) clip(checked.detail);
  for (auto& [source, setback] : progress.setbacks) clip(setback.detail);
  for (auto& [worker, finished] : position.work) {
    clip(finished.reason);
    if (finished.failure) clip(finished.failure->detail);
  }
  if (position.parked) clip(position.parked->stop.detail);
  progress.feedback.text.clear();
  KeepLast(progress.conflicts, kMostConflicts);
  KeepLast(progress.answered_marks, kMostMarks);
}

void Shrink(Strings& log) {
  std::size_t bytes = 0;
  std::size_t lines = 0;
  while (lines < log.size() && bytes < kLogBytes) bytes += log[log.size() - ++lines].size();
  KeepLast(log, lines);
}

/// Text and names stand in a field as they are, and all else as JSON.
bool IsText(const json::value& blank) { return blank.is_string() || blank.is_null(); }

const json::object& BlankRecord() {
  static const json::object blank = sdk::ToJson(Record{}).as_object();
  return blank;
}

/// Throws sdk::JsonError.
Record RecordIn(const sdk::Variables& fields) {
  constexpr std::size_t kUsualBytes = 16384;
  json::monotonic_resource memory(kUsualBytes);
  json::value record(json::object_kind, &memory);
  json::object& members = record.get_object();
  for (const auto& blank : BlankRecord()) {
    const std::string name = std::string(kNamespace).append(blank.key());
    const auto field = fields.find(name);
    if (field == fields.end()) continue;
    json::error_code error;
    members[blank.key()] = IsText(blank.value())
                               ? sdk::ToJson(field->second, &memory)
                               : json::parse(field->second, error, &memory, sdk::LenientParsing());
    if (error) throw sdk::JsonError(name, "is not JSON");
  }
  return sdk::FromJson<Record>(record);
}

std::string FieldOf(const sdk::Issue& issue, const std::string& name) {
  const auto found = issue.fields.find(name);
  return found == issue.fields.end() ? "" : found->second;
}

template <class Enum>
std::optional<Enum> StagedIn(const sdk::Issue& issue, const char* field) {
  const std::string name = FieldOf(issue, field);
  return name.empty() ? std::nullopt : std::optional(sdk::FromJson<Enum>(json::string(name)));
}

}  // namespace

std::string Record::step() const { return StepOf(progress.position.step); }

void Record::Apply(const NodeEvent& event, EpochSeconds now) {
  progress.Apply(event);
  const bool stays =
      std::holds_alternative<Noted>(event) || std::holds_alternative<ProofsLapsed>(event);
  if (!stays) at_gate = false;
  const std::string line = std::visit([](const auto& one) { return LineFor(one); }, event);
  if (!line.empty()) Log(line, now);
}

void Record::Log(const std::string& line, EpochSeconds now) {
  log.push_back(IsoTime(now) + " " + Clipped(OneLine(line), kLineBytes));
}

LogLine ReadLogLine(const std::string& line) {
  const std::size_t space = std::min(line.find(' '), line.size());
  LogLine read{line.substr(0, space), std::string(Trim(line.substr(space)))};
  const std::string& text = read.text;
  read.is_move = text.starts_with("entered ");
  constexpr std::string_view kRun = "run ";
  if (text.starts_with(kRun))
    std::from_chars(&text[kRun.size()], text.data() + text.size(), read.run);
  const std::string floor = text.substr(0, text.find(' '));
  using enum engine::Answer;
  for (const engine::Answer answer : {kPass, kRefuse, kPending, kEscalate}) {
    const std::string lead = LineFor(engine::FloorChecked{.floor = floor, .answer = answer});
    if (text.starts_with(lead))
      read.checked = {.floor = floor, .answer = answer, .detail = text.substr(lead.size())};
  }
  return read;
}

Decisions Entry::Staged() const {
  return {StagedIn<Autonomy>(issue, kStagedAutonomy),
          StagedIn<DeliveryMode>(issue, kStagedDelivery)};
}

Entry ReadEntry(sdk::Issue issue) {
  Entry entry{.issue = std::move(issue)};
  entry.damage = entry.issue.damage;
  if (!entry.damage.empty()) return entry;
  const std::string version = FieldOf(entry.issue, kVersionField);
  if (std::strtol(version.c_str(), nullptr, 10) > Record::kVersion) {
    throw Refused(fmt::format("a newer bottega wrote the bookkeeping of issue {} (version {})",
                              entry.id(), version),
                  "upgrade bottega");
  }
  try {
    entry.Staged();
    entry.record = RecordIn(entry.issue.fields);
  } catch (const sdk::JsonError& error) {
    entry.damage = error.what();
    return entry;
  }
  if (FieldOf(entry.issue, kStepField) != entry.record.step())
    entry.damage = fmt::format("{} does not match the node's progress", kStepField);
  return entry;
}

Entry Outlined(Entry entry) {
  std::erase_if(entry.issue.fields,
                [](const auto& field) { return field.first.starts_with(kNamespace); });
  // Clearing would keep their memory.
  std::string().swap(entry.issue.body);
  Strings().swap(entry.record.log);
  std::vector<engine::FloorChecked>().swap(entry.record.progress.checks);
  entry.record.progress.position.passed.clear();
  return entry;
}

sdk::Variables ChangesFor(const sdk::Variables& fields, Record record) {
  Shrink(record.progress);
  Shrink(record.log);
  sdk::Variables changes{{kVersionField, std::to_string(Record::kVersion)},
                         {kStepField, record.step()}};
  const json::value members = sdk::ToJson(record);
  for (const auto& member : members.as_object()) {
    std::string& field = changes[std::string(kNamespace).append(member.key())];
    if (member.value() == BlankRecord().at(member.key())) continue;
    const json::string* text = member.value().if_string();
    field = ValidUtf8(text != nullptr ? std::string(*text) : json::serialize(member.value()));
  }
  std::erase_if(changes, [&](const auto& change) {
    const auto present = fields.find(change.first);
    return change.second == (present == fields.end() ? "" : present->second);
  });
  return changes;
}

}  // namespace bottega::campaign
