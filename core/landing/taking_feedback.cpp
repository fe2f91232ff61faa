#include "core/landing/taking_feedback.hpp"

namespace bottega {

FeedbackTaken TakeFeedback(Node& node, const Feedback& feedback) {
  const Masker& masker = node.session().masker();
  const fs::path file = node.directory() / kCheckLogsFile;
  if (feedback.logs.empty()) {
    fs::remove(file);
  } else {
    fs::create_directories(node.directory());
    WriteFile(file, masker.Mask(feedback.logs));
  }
  return {masker.Mask(feedback.text), feedback.marks};
}

}  // namespace bottega
