// The interview that turns an issue into a brief.
#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

/// It has one of `questions`, `brief_file` and `stop`.
struct Interview {
  std::string id;
  std::optional<std::string> questions;
  std::string questions_file;  ///< The interview so far. A person may answer in it.
  std::optional<std::string> brief_file;
  std::optional<engine::Stop> stop;
  std::optional<Decisions> decisions;  ///< As they are staged, once there is a brief.
};
BOOST_DESCRIBE_STRUCT(Interview, (), (id, questions, questions_file, brief_file, stop, decisions))

/// One round. `decisions` are staged at once; with the brief, so is what that settles.
Interview Grill(Board& board, const std::string& id, const Decisions& decisions,
                const std::string& answers);

}  // namespace bottega::campaign
