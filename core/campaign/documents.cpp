#include "core/campaign/documents.hpp"

namespace bottega::campaign {

std::vector<NamedText> DocumentsOf(Board& board, const std::string& id) {
  const RouteKind route = board.RouteOf(board.Get(id));
  sdk::Variables texts = board.tracker().DocumentsOf(id);
  texts.erase(kFeedbackDocument);
  texts.erase(kInterviewDocument);

  Strings names{kBriefDocument, kPrpDocument};
  std::ranges::copy(board.manifest().StepsOf(route), std::back_inserter(names));
  for (const auto& [name, text] : texts) {
    if (!Has(names, name)) names.push_back(name);  // Of a step that the manifest has lost since.
  }
  std::vector<NamedText> documents;
  for (const std::string& name : names) {
    if (texts.contains(name)) documents.push_back({name, texts.at(name)});
  }
  return documents;
}

}  // namespace bottega::campaign
