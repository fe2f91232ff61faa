// The interview that turns an issue into a brief.
#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

/// The result of one round. Exactly one of `questions`, `brief_file` and `stop` is set.
struct Interview {
  std::string id;
  std::optional<std::string> questions;
  std::string questions_file;  ///< The interview so far. A person may answer in it.
  std::optional<std::string> brief_file;
  std::optional<engine::Stop> stop;
  std::optional<Decisions> decisions;  ///< The staged decisions. Set once there is a brief.
};
BOOST_DESCRIBE_STRUCT(Interview, (), (id, questions, questions_file, brief_file, stop, decisions))

/// Runs one round. Stages `decisions` at once, and the brief's own decisions once there is a brief.
Interview Grill(Board& board, const std::string& id, const Decisions& decisions,
                const std::string& answers);

}  // namespace bottega::campaign
