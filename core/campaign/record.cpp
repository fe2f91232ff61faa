#include "core/campaign/record.hpp"

#include <fmt/core.h>

#include "core/engine/route.hpp"
#include "core/landing/route.hpp"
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
std::string LineFor(const Remarked& remarked) { return remarked.text; }
std::string LineFor(const Pushed& pushed) { return "delivered " + pushed.commit; }

std::string LineFor(const Accepted& accepted) {
  return fmt::format("{} accepted {}: {}", accepted.by, Summarize(accepted.names), accepted.reason);
}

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

std::string LineFor(const engine::Proof& checked) {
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

  progress.checks = progress.EvidenceAbout(progress.tree).proofs;
  for (auto& [role, verdict] : progress.verdicts) clip(verdict.reason);
  // Findings, remarks and tests can go, since `progress.disclosure` has them too.
  const auto shrink = [&](engine::Proof& checked) {
    clip(checked.detail);
    if (checked.stop) clip(checked.stop->detail);
    checked.findings.clear();
    checked.remarks.clear();
    checked.tests.clear();
  };
  std::ranges::for_each(progress.checks, shrink);
  for (auto& [floor, checked] : position.floors) shrink(checked);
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

/// Whether a member with this default is stored as plain text (strings, enums) rather than as JSON.
bool IsText(const json::value& blank) { return blank.is_string() || blank.is_null(); }

const json::object& BlankRecord() {
  static const json::object blank = sdk::ToJson(Record{}).as_object();
  return blank;
}

/// Removes the members of `written` that equal their defaults in `blank`, to make listings faster.
template <class T>
void DropDefaults(json::value& written, const T& blank) {
  if constexpr (boost::describe::has_describe_members<T>::value) {
    json::object& members = written.as_object();
    sdk::detail::ForEachMember<T>([&](auto member) {
      if (members.at(member.name) == sdk::ToJson(blank.*member.pointer)) {
        members.stable_erase(member.name);
      } else {
        DropDefaults(members.at(member.name), blank.*member.pointer);
      }
    });
  } else if constexpr (sdk::detail::Map<T>) {
    for (auto& entry : written.as_object()) DropDefaults(entry.value(), typename T::mapped_type{});
  } else if constexpr (sdk::detail::List<T>) {
    for (json::value& item : written.as_array()) DropDefaults(item, typename T::value_type{});
  }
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
    boost::system::error_code error;
    members[blank.key()] = IsText(blank.value())
                               ? sdk::ToJson(field->second, &memory)
                               : json::parse(field->second, error, &memory, sdk::LenientParsing());
    if (error) throw sdk::JsonError(name, "is not JSON");
  }
  return sdk::FromJson<Record>(record);
}

/// Version 1 stored a direct push as a pull request with no number, and had no `highest_run`.
/// Records of later versions are not changed.
void UpgradeFromVersion1(Progress& progress) {
  if (progress.pull && progress.pull->number == 0) {
    progress.push = Pushed{progress.pull->commit, progress.pull->tree};
    progress.pull.reset();
  }
  for (const auto& [role, run] : progress.last_runs)
    progress.highest_run = std::max(progress.highest_run, run);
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

std::string Record::step() const { return engine::StageOf(progress.position.step); }

void Record::Apply(const NodeEvent& event, EpochSeconds now) {
  progress.Apply(event);
  const bool stays =
      std::holds_alternative<Noted>(event) || std::holds_alternative<NotedAbove>(event) ||
      std::holds_alternative<Remarked>(event) || std::holds_alternative<ProofsLapsed>(event);
  if (!stays) at_gate = false;
  const auto* finished = std::get_if<engine::WorkFinished>(&event);
  if (finished != nullptr && finished->worker == landing::kProposeAction &&
      finished->signal.empty())
    rejected = false;
  if (std::string line = LogLineOf(event, IsoTime(now)); !line.empty())
    log.push_back(std::move(line));
  unsaved.emplace_back(event, now);
}

std::string LogLineOf(const NodeEvent& event, const std::string& at) {
  const std::string words = std::visit([](const auto& one) { return LineFor(one); }, event);
  return words.empty() ? "" : at + " " + Clipped(OneLine(words), kLineBytes);
}

Decisions Entry::Staged() const {
  return {StagedIn<Autonomy>(issue, kStagedAutonomy),
          StagedIn<DeliveryMode>(issue, kStagedDelivery), FieldOf(issue, kStagedTarget)};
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
  UpgradeFromVersion1(entry.record.progress);
  if (FieldOf(entry.issue, kStepField) != entry.record.step())
    entry.damage = fmt::format("{} does not match the node's progress", kStepField);
  return entry;
}

Entry Outlined(Entry entry) {
  entry.is_outline = true;
  std::erase_if(entry.issue.fields,
                [](const auto& field) { return field.first.starts_with(kNamespace); });
  // Swap rather than clear, to free the memory.
  std::string().swap(entry.issue.body);
  Strings().swap(entry.record.log);
  std::vector<engine::Proof>().swap(entry.record.progress.checks);
  entry.record.progress.position.passed.clear();
  Strings().swap(entry.record.progress.objections);
  entry.record.progress.performers.clear();
  return entry;
}

sdk::Variables ChangesFor(const sdk::Variables& fields, Record record) {
  Shrink(record.progress);
  Shrink(record.log);
  sdk::Variables changes{{kVersionField, std::to_string(Record::kVersion)},
                         {kStepField, record.step()}};
  json::value members = sdk::ToJson(record);
  DropDefaults(members, Record{});
  for (const auto& blank : BlankRecord()) {
    std::string& field = changes[std::string(kNamespace).append(blank.key())];
    const json::value* member = members.as_object().if_contains(blank.key());
    if (member == nullptr) continue;
    const json::string* text = member->if_string();
    field = ValidUtf8(text != nullptr ? std::string(*text) : json::serialize(*member));
  }
  std::erase_if(changes, [&](const auto& change) {
    const auto present = fields.find(change.first);
    return change.second == (present == fields.end() ? "" : present->second);
  });
  return changes;
}

}  // namespace bottega::campaign
