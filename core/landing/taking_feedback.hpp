#pragma once

#include "core/forge/feedback.hpp"
#include "core/node/node.hpp"

namespace bottega {

/// The event that makes `feedback` the node's next work. Its logs, which are too long for an event,
/// are kept for the agents that do that work.
FeedbackTaken TakeFeedback(Node& node, const Feedback& feedback);

}  // namespace bottega
