#include "core/overview/timeline.hpp"

#include <fmt/core.h>

#include "core/dispatch/shell.hpp"

namespace bottega::overview {
namespace {

constexpr std::size_t kLongestText = 400'000;

/// The fields that the timeline shows, from a journal entry of any type.
struct Heading {
  std::string text;
  std::string reason;
  std::string url;
  int run = 0;
  engine::Stop stop;
};
BOOST_DESCRIBE_STRUCT(Heading, (), (text, reason, url, run, stop))

std::optional<Moment> EventOf(const std::string& type, const Heading& entry) {
  static const std::map<std::string, std::pair<const char*, Tone>> events{
      {"approved", {"plan approved", Tone::kNeutral}},
      {"spec-approved", {"scenarios approved", Tone::kNeutral}},
      {"noted", {"note", Tone::kNeutral}},
      {"tests-waived", {"tests waived", Tone::kWarning}},
      {"accepted", {"findings accepted", Tone::kWarning}},
      {"rewound", {"rewound", Tone::kWarning}},
      {"feedback-taken", {"feedback taken in", Tone::kNeutral}},
      {"parked", {"stopped", Tone::kBad}},
      {"remarked", {"", Tone::kNeutral}},
      {"pushed", {"pushed", Tone::kNeutral}},
      {"proposed", {"pushed", Tone::kNeutral}},
      {"presented", {"final pull request", Tone::kNeutral}},
      {"finished", {"finished", Tone::kNeutral}},
      {"removed", {"removed", Tone::kWarning}}};
  const auto event = events.find(type);
  if (event == events.end()) return std::nullopt;
  return Moment{.name = event->second.first,
                .outcome = entry.stop.reason,
                .tone = event->second.second,
                .detail = entry.text + entry.reason + entry.url + entry.stop.detail};
}

Tone ToneOf(const Receipt& receipt) {
  if (receipt.failure) return Tone::kBad;
  if (!receipt.signal) return Tone::kNeutral;
  return receipt.signal->signal == engine::kReady ? Tone::kGood : Tone::kWarning;
}

}  // namespace

Tone ToneOf(const engine::Proof& checked) {
  if (checked.answer == engine::Answer::kPending || checked.label == proof::kFlaky ||
      checked.label == proof::kHasFindings)
    return Tone::kWarning;
  return checked.answer == engine::Answer::kPass ? Tone::kGood : Tone::kBad;
}

std::string Archive::Take(std::string_view text) {
  constexpr std::size_t kShortText = 2000;
  std::string taken = Clipped(masker_.Mask(Printable(Normalized(text))),
                              std::clamp(room_, kShortText, kLongestText));
  room_ -= std::min(room_, taken.size());
  return taken;
}

Diff Archive::DiffOf(const std::string& from, const std::string& to) {
  if (from == to || from.empty() || to.empty()) return {};
  if (room_ == 0) return {.remark = "This page has no room for more diffs."};
  std::string patch;
  const Completed diff = git_.Attempt({"diff-tree", "-r", "--patch", "--find-renames", from, to},
                                      {.on_output = [&](std::string_view bytes) {
                                        if (patch.size() <= kLongestText) patch += bytes;
                                      }});
  if (!diff.ok()) return {.remark = "Its snapshots were pruned, or are in another clone."};
  const bool is_cut = patch.size() > std::min(room_, kLongestText);
  return {Take(patch), is_cut ? fmt::format("This is only its start. For all of it: git diff {} {}",
                                            git::Abbreviated(from), git::Abbreviated(to))
                              : ""};
}

Timeline::Timeline(Archive& archive, const NamedWork& work)
    : archive_(archive), is_at_work_(work.IsAtWork()) {
  for (StoredRun& run : RunsOf(work)) unplaced_.emplace(run.number(), std::move(run));
}

void Timeline::AddRun(int number, int round) {
  const auto place = unplaced_.extract(number);
  if (!place) return;
  const auto& [directory, receipt] = place.mapped();
  Moment moment{.kind = MomentKind::kDispatch,
                .at = receipt.started_at,
                .round = round,
                .name = fmt::format("{:03} {}", number, receipt.role),
                .outcome = OutcomeOf(receipt),
                .tone = ToneOf(receipt),
                .receipt = receipt};
  if (moment.outcome == "running" && !is_at_work_) moment.outcome = "interrupted";
  if (receipt.signal) moment.detail = receipt.signal->reason;
  if (receipt.failure) moment.detail = receipt.failure->detail;
  moment.detail = archive_.Take(moment.detail);
  moment.text = archive_.Take(ReadFinalMessage(directory));
  if (receipt.after) moment.diff = archive_.DiffOf(receipt.before.tree, receipt.after->tree);
  moments_.push_back(std::move(moment));
}

void Timeline::AddFloor(const std::string& at, int round, const engine::Proof& checked) {
  using enum engine::Answer;
  const std::map<engine::Answer, std::string> words{
      {kPass, "passed"}, {kRefuse, "refused"}, {kPending, "pending"}, {kEscalate, "escalated"}};
  if (checked.label == proof::kNotTried) return;
  std::string detail = checked.detail;
  for (const engine::Finding& finding : checked.findings)
    detail += fmt::format(". `{}`: {}", finding.name, finding.detail);
  moments_.push_back(
      {.kind = MomentKind::kFloor,
       .at = at,
       .round = round,
       .name = checked.floor,
       .outcome = checked.label == proof::kHasFindings ? checked.label : words.at(checked.answer),
       .tone = ToneOf(checked),
       .detail = archive_.Take(detail),
       .text = archive_.Take(checked.log.empty() ? "" : TailOfLog(checked.log))});
}

void Timeline::AddEvent(Moment moment) {
  moment.detail = archive_.Take(moment.detail);
  moments_.push_back(std::move(moment));
}

void Timeline::Add(const StoredEvent& event, int round) {
  const auto heading = sdk::FromJson<Heading>(event.fields);
  if (event.type == engine::WorkStarted::kType) AddRun(heading.run, round);
  if (event.type == engine::Proof::kType)
    AddFloor(event.at, round, sdk::FromJson<engine::Proof>(event.fields));
  if (auto moment = EventOf(event.type, heading)) {
    moment->at = event.at;
    moment->round = round;
    AddEvent(std::move(*moment));
  }
}

void Timeline::AddNode(const fs::path& directory, const campaign::Record& record,
                       Reporter& reporter) {
  Strings lines = record.log;
  std::vector<engine::Proof> proofs = record.progress.checks;
  const auto take = [&](const StoredEvent& stored) {
    Add(stored);
    const auto event = stored.As<NodeEvent>();
    std::erase(lines, campaign::LogLineOf(event, stored.at));
    if (const auto* proof = std::get_if<engine::Proof>(&event))
      std::erase_if(proofs, [&](const engine::Proof& one) { return one.floor == proof->floor; });
  };
  try {
    const History history(directory, reporter, take);
  } catch (const Error& error) {
    reporter.Warning(std::string(error.what()) +
                     "; from there on, the report has the tracker's log");
  }
  std::string at;
  for (const std::string& line : lines) {
    at = line.substr(0, line.find(' '));
    AddEvent({.at = at, .detail = std::string(Trim(line.substr(at.size())))});
    SortLast();
  }
  for (const engine::Proof& proof : proofs) {
    AddFloor(at, 0, proof);
    SortLast();
  }
}

void Timeline::SortLast() {
  const auto later = std::ranges::find_if(
      moments_, [&](const Moment& one) { return one.at > moments_.back().at; });
  if (later != moments_.end()) std::rotate(later, moments_.end() - 1, moments_.end());
}

std::vector<Moment> Timeline::Finish() {
  while (!unplaced_.empty()) {
    AddRun(unplaced_.begin()->first, 0);
    SortLast();
  }
  return std::move(moments_);
}

}  // namespace bottega::overview
