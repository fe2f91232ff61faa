// Work that waits for a lane, and that the lane's holder may land along with its own.
#pragma once

#include "core/engine/history.hpp"

namespace bottega {

/// The target as it would be with some work merged in, and all the work before that.
struct Layer {
  std::string commit;
  std::string tree;
  std::string head;                         ///< Of that work.
  std::string request;                      ///< What was asked of all the work so far.
  std::vector<std::string> known_failures;  ///< That its own proof saw.
};

enum class Parting {
  kAtFault,  ///< The batch passed without it, and failed with it.
  kAlone,    ///< It held a batch up, so it lands by itself.
};

/// The holder calls these on its own thread, while the rider has no turn.
class Rider {
 public:
  virtual ~Rider() = default;

  /// Its work on top of `below`. Nothing if it conflicts, or cannot land just now.
  virtual std::optional<Layer> Join(const Layer& below, bool is_direct) = 0;
  /// Whether nothing has come in its way since it joined.
  virtual bool IsStillReady(const Layer& own) = 0;
  /// For direct delivery, before the push.
  virtual void RecordPush(const Layer& own) = 0;
  /// Throws when the forge refuses.
  virtual void MergePull() = 0;
  /// Its work is on the target, which is now at `tip`.
  virtual void Arrive(engine::Proof proof, const std::string& tip) = 0;
  virtual void StayBehind(Parting parting) = 0;
};

}  // namespace bottega
