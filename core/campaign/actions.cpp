#include "core/campaign/actions.hpp"

#include <fmt/core.h>

#include "core/campaign/children.hpp"
#include "core/node/questions.hpp"
#include "core/system/json_file.hpp"

namespace bottega::campaign {
namespace {

constexpr const char* kChildrenFile = "scratch/children.json";

void TakeChildren(CampaignNode& node, const fs::path& run_dir, engine::WorkFinished& finished) {
  const fs::path file = run_dir / kChildrenFile;
  if (!fs::is_regular_file(file))
    return SendBack(finished, fmt::format("it wrote no {}", kChildrenFile));
  std::vector<Child> children;
  try {
    children = CheckedChildren(ReadSettings<std::vector<Child>>(file));
  } catch (const Error& error) {
    return SendBack(finished, ReplaceAll(error.what(), file.string(), kChildrenFile));
  }
  for (Child& child : children)
    child.description = node.board().session().masker().Mask(child.description);
  node.board().tracker().PutDocument(node.entry().id(), finished.worker,
                                     Pretty(sdk::ToJson(children)));
}

ActionResult FanOut(CampaignNode& node) {
  const auto children = sdk::Decode<std::vector<Child>>(node.Document(node.record().step()));
  const Strings ids = FileChildren(node.board(), node.entry().id(), children);
  node.board().store().ListBelow(node.entry().id());
  Entry split = node.entry();
  split.record.fan_out = ids;
  const Strings strays = node.board().Read(&Forest::StraysOf, split);
  if (!strays.empty()) {
    return {stop::kStrayChildren,
            fmt::format("it also has the child {}, which was added by hand; close "
                        "that, or take it into the tree",
                        Summarize(strays))};
  }
  node.worktree().SetWorkAside();
  node.bookkeeping().fan_out = ids;
  return {.reason = fmt::format("split into {}", Summarize(ids))};
}

}  // namespace

void AddActions(CampaignNode& node) {
  node.node().AddAction(kFanOut, [&] { return FanOut(node); });
}

void KeepProduct(CampaignNode& node, const fs::path& run_dir, engine::WorkFinished& finished) {
  if (node.is_at_final_review()) {
    return node.board().tracker().PutDocument(node.entry().id(), kFinalReviewDocument,
                                              Printable(Trim(ReadFinalMessage(run_dir))) + "\n");
  }
  const auto rule = node.board().manifest().steps.find(finished.worker);
  if (rule == node.board().manifest().steps.end() || finished.signal == kBlocked) return;
  if (rule->second.product == Product::kChildren) return TakeChildren(node, run_dir, finished);
  if (rule->second.product != Product::kDocument) return;
  const std::string document(Trim(ReadFinalMessage(run_dir)));
  if (document.empty()) return SendBack(finished, "its final message, the document, is empty");
  if (!HasOwnHeadings(document) && !QuestionsIn(document, false).empty()) {
    return SendBack(finished,
                    "its final message is a question, and nobody is there to answer. Settle it and "
                    "write the document, or signal blocked");
  }
  node.board().tracker().PutDocument(node.entry().id(), finished.worker,
                                     Printable(document) + "\n");
}

}  // namespace bottega::campaign
