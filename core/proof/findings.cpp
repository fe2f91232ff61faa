#include "core/proof/findings.hpp"

#include <span>

#include <fmt/core.h>

#include "core/markdown/outline.hpp"
#include "core/system/amounts.hpp"
#include "core/system/hash.hpp"

namespace bottega::proof {
namespace {

constexpr std::size_t kMarkDigits = 12;
constexpr std::size_t kWordsBytes = 300;

std::string AsPath(const std::string& name) {
  return fs::path(Trim(name)).lexically_normal().string();
}

/// The items of the lists under each heading "Tests that change".
Strings PlannedItems(std::string_view plan) {
  const std::string text = Normalized(plan);
  const std::vector<markdown::Heading> headings = markdown::ReadOutline(text).headings;
  Strings items;
  for (std::size_t index = 0; index < headings.size(); ++index) {
    if (markdown::KeyOf(headings[index].title) != "teststhatchange") continue;
    const std::size_t end = index + 1 < headings.size() ? headings[index + 1].begin : text.size();
    const std::string body = text.substr(headings[index].body, end - headings[index].body);
    for (const std::string& line : Split(markdown::Visible(body), '\n')) {
      const std::string_view item = Trim(line);
      const std::size_t mark = item.find_first_not_of("-*+0123456789.)");
      if (mark > 0 && mark < item.size() && item[mark] == ' ')
        items.emplace_back(Trim(item.substr(mark)));
    }
  }
  return items;
}

/// Whether the item starts with `name`, plain or quoted. A later mention does not count.
bool Names(std::string_view item, const std::string& name) {
  item.remove_prefix(std::min(item.find_first_not_of("`*\"'"), item.size()));
  if (item.starts_with("./")) item.remove_prefix(2);
  if (!item.starts_with(name)) return false;
  const std::string_view rest = item.substr(name.size());
  return rest.empty() || rest == "." || rest.starts_with(". ") ||
         Has(std::string_view("`*\"' :,;\t"), rest.front());
}

std::string ListOf(const std::vector<Finding>& findings) {
  Strings lines;
  for (const Finding& finding : findings)
    lines.push_back(fmt::format("{} ({})", OneLine(finding.name), finding.detail));
  return Summarize(lines);
}

void KeepFirst(Strings& names, std::size_t most) {
  if (names.size() > most) {
    const std::size_t more = names.size() - most;
    names.resize(most);
    names.push_back(fmt::format("and {} more", more));
  }
  for (std::string& name : names) name = Clipped(name, kWordsBytes / 2);
}

void KeepFirst(std::vector<Remark>& remarks, std::size_t most) {
  if (remarks.size() > most) {
    const std::size_t more = remarks.size() - most;
    remarks.resize(most + 1);
    remarks.back().detail +=
        more == 1 ? "" : fmt::format(" (`bottega prove` lists {} more)", more - 1);
  }
  for (Remark& remark : remarks) remark.detail = Clipped(remark.detail, kWordsBytes);
}

}  // namespace

void Notices::Add(const std::string& name, const std::string& detail, const std::string& state) {
  Finding& finding = findings_.try_emplace(name, Finding{name, floor_}).first->second;
  finding.detail += (finding.detail.empty() ? "" : "; ") + detail;
  finding.mark = Sha256(finding.mark + detail + state).substr(0, kMarkDigits);
}

Proof Notices::Conclude(const std::string& detail) const {
  Proof proof =
      findings_.empty()
          ? Passed(detail)
          : Passed(fmt::format("it has {}", Counted(findings_.size(), "finding")), kHasFindings);
  for (const auto& [name, finding] : findings_) proof.findings.push_back(finding);
  proof.remarks = remarks_;
  return proof;
}

Proof Notices::ConcludeNeutral(const std::string& detail, const std::string& label) const {
  Proof proof = Conclude(detail);
  proof.is_neutral = findings_.empty();
  if (proof.is_neutral) proof.label = label;
  return proof;
}

Proof CheckFindings(const FloorInput& input) {
  std::vector<Finding> open = input.findings;
  std::erase_if(open, [](const Finding& finding) { return finding.is_accepted(); });
  if (open.empty()) return Passed(input.findings.empty() ? "there are none" : "all are accepted");
  const std::string detail = "nobody has accepted these findings: " + ListOf(open);
  if (input.settings.accept == Acceptor::kReviewer)
    return Refusal(input.findings_were_seen ? "not-accepted" : kUnseenFindings, detail);
  if (!input.was_left_as_it_was) return Refusal("not-accepted", detail);
  // The implementer stands by the work, so further rounds would change nothing.
  return {.label = stop::kNeedsAcceptance,
          .detail = detail,
          .stop = {{stop::kNeedsAcceptance, detail}}};
}

Strings Accept(std::vector<Finding>& findings, const Strings& names, const std::string& by,
               const std::string& reason) {
  Strings unknown;
  for (const std::string& name : names) {
    if (std::ranges::count(findings, AsPath(name), &Finding::name) == 0) unknown.push_back(name);
    for (Finding& finding : findings) {
      if (finding.name != AsPath(name) || finding.is_accepted()) continue;
      finding.accepted_by = by;
      finding.reason = Clipped(OneLine(reason), kWordsBytes);
    }
  }
  return unknown;
}

void AcceptAsPlanned(std::vector<Finding>& findings, std::string_view plan) {
  for (const std::string& item : PlannedItems(plan)) {
    for (const Finding& finding : findings) {
      if (Names(item, finding.name)) Accept(findings, {finding.name}, "the approved plan", item);
    }
  }
}

bool IsPlanned(const std::string& name, std::string_view plan) {
  return std::ranges::any_of(PlannedItems(plan),
                             [&](const std::string& item) { return Names(item, name); });
}

void Abridge(Proof& proof) {
  constexpr std::size_t kMostFindings = 20;
  constexpr std::size_t kMostNames = 20;
  constexpr std::size_t kMostRemarks = 14;
  KeepFirst(proof.tests, kMostNames);
  KeepFirst(proof.remarks, kMostRemarks);
  std::vector<Finding>& findings = proof.findings;
  for (Finding& finding : findings) finding.detail = Clipped(finding.detail, kWordsBytes);
  if (findings.size() <= kMostFindings) return;
  // Open findings first. libstdc++ 12's stable_partition calls what clang calls deprecated.
  std::vector<Finding> accepted;
  std::ranges::copy_if(findings, std::back_inserter(accepted), &Finding::is_accepted);
  std::erase_if(findings, std::mem_fn(&Finding::is_accepted));
  findings.insert(findings.end(), accepted.begin(), accepted.end());
  Finding rest = findings[kMostFindings];
  Strings names;
  for (const Finding& finding : std::span(findings).subspan(kMostFindings)) {
    names.push_back(finding.name);
    rest.mark = Sha256(rest.mark + finding.mark).substr(0, kMarkDigits);
  }
  rest.name = rest.floor;
  rest.detail =
      Clipped(fmt::format("{} more findings: {}", names.size(), Summarize(names)), kWordsBytes);
  findings.resize(kMostFindings);
  findings.push_back(rest);
}

void Disclosure::Take(const Proof& proof) {
  if (proof.floor == kTests || proof.floor == kBaseTests) known_failures = proof.tests;
  if (proof.label == kNotTried) return;
  if (proof.floor == kNewTests) {
    without_the_work = proof.findings.empty() ? proof.detail : "";
    fail_without_the_work = proof.tests;
  }
  remarks.erase(proof.floor);
  if (!proof.remarks.empty()) remarks[proof.floor] = proof.remarks;
  std::vector<Finding> now = proof.findings;
  for (Finding& finding : now) {
    for (const Finding& earlier : findings) {
      const bool is_same = earlier.name == finding.name && earlier.mark == finding.mark;
      if (is_same && earlier.floor == finding.floor && earlier.is_accepted()) finding = earlier;
    }
  }
  std::erase_if(findings, [&](const Finding& earlier) { return earlier.floor == proof.floor; });
  findings.insert(findings.end(), now.begin(), now.end());
}

std::optional<Finding> Disclosure::FirstOpenFindingOf(const Proof& proof) const {
  Disclosure taken = *this;
  taken.Take(proof);
  for (const Finding& finding : taken.findings) {
    if (finding.floor == proof.floor && !finding.is_accepted()) return finding;
  }
  return std::nullopt;
}

std::vector<Remark> Disclosure::AllRemarks() const {
  std::vector<Remark> all;
  for (const auto& [floor, some] : remarks) all.insert(all.end(), some.begin(), some.end());
  std::ranges::sort(all, {},
                    [](const Remark& one) { return std::tie(one.path, one.line, one.detail); });
  return all;
}

void Disclosure::Gather(const Disclosure& piece) {
  const auto add_missing = [](auto& to, const auto& from) {
    for (const auto& one : from) {
      if (!Has(to, one)) to.push_back(one);
    }
  };
  add_missing(findings, piece.findings);
  add_missing(fail_without_the_work, piece.fail_without_the_work);
  for (const auto& [floor, some] : piece.remarks) add_missing(remarks[floor], some);
}

}  // namespace bottega::proof
