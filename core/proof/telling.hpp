// The evidence as Markdown, for a pull request.
#pragma once

#include "core/proof/findings.hpp"

namespace bottega::proof {

/// Someone else's words, on one line and without HTML.
std::string InlineText(const std::string& text);
/// The same, where nothing in them may be read as Markdown.
std::string Quotation(const std::string& text);

/// A list, with who accepted each and why. Empty when there are none.
std::string FindingList(const std::vector<Finding>& findings);
/// The same under a heading.
std::string FindingsSection(const std::vector<Finding>& findings);

/// "cart.py:12", or the path alone for a remark on the whole file.
std::string PlaceOf(const Remark& remark);
/// The remarks as a list. Empty when there are none.
std::string RemarkList(const Disclosure& disclosure);
/// RemarkList under the heading "What to look at".
std::string RemarksSection(const Disclosure& disclosure);

/// The list of what was proved. Floors that did not hold are left out.
std::string ProofList(const std::vector<Proof>& proofs, const Disclosure& disclosure);

/// The list of those. Empty when all held.
std::string FailureList(const std::vector<Proof>& proofs);

}  // namespace bottega::proof
