// All that a reviewer may want to read about a task, a story or a campaign. Its text is masked.
#pragma once

#include "core/overview/spending.hpp"
#include "core/overview/status.hpp"

namespace bottega::overview {

enum class Tone { kNeutral, kGood, kWarning, kBad };

/// A patch, or why there is none to show.
struct Diff {
  std::string patch;
  std::string remark;
};

enum class MomentKind { kDispatch, kFloor, kEvent };

struct Moment {
  MomentKind kind = MomentKind::kEvent;
  std::string at;
  int round = 0;  ///< Only tasks have rounds.
  std::string name;
  std::string outcome;
  Tone tone = Tone::kNeutral;
  std::string detail;
  std::string text;  ///< A dispatch's final message, or the end of a floor's log.
  std::optional<Receipt> receipt;
  Diff diff;
};

struct Verdict {
  std::string word;
  Tone tone = Tone::kNeutral;
};

struct Paper {
  std::string title;
  std::string text;
  bool is_markdown = true;
};

/// A task, a story's spec, a scenario or a node.
struct Chapter {
  std::string id;
  std::string title;
  std::string state;
  Tone tone = Tone::kNeutral;
  std::string reason;
  std::string parent;
  Strings after;
  std::string pull_request;
  Strings caveats;
  std::vector<engine::Finding> findings;
  Verdict tests;  ///< Of a task: what the suite said of its work as it stands.
  std::vector<Paper> papers;
  std::vector<Moment> moments;
  Diff change;  ///< All of it, against its base.
};

struct Report {
  Kind kind = Kind::kTask;
  std::vector<Chapter> chapters;  ///< The work's own comes first.
  std::vector<Item> needs;        ///< What waits for a person.
  Spending spending;
};

/// A scenario stands for its story. For a campaign's node, it asks the tracker.
Report GatherReport(Context& context, const git::Repository& repository, const NamedWork& work);

}  // namespace bottega::overview
