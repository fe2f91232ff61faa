// How one terminal reaches the commands that work in a repository. Each of those holds a numbered
// lock, and looks into the folder of that number. So no process id is stored, and nothing goes
// stale.
#pragma once

#include <boost/describe.hpp>

#include "core/git/repository.hpp"
#include "core/system/lock.hpp"

namespace bottega {

/// kRepeat: end the running agent, and start it again.
BOOST_DEFINE_ENUM_CLASS(RequestKind, kStop, kRepeat)

struct StopRequest {
  static constexpr int kVersion = 1;
  RequestKind kind = RequestKind::kStop;
  fs::path work;  ///< The work's directory, which covers its descendants too. Empty means all work.
};
BOOST_DESCRIBE_STRUCT(StopRequest, (), (kind, work))

struct RequestOutcome {
  static constexpr int kVersion = 1;
  int listeners = 0;  ///< How many commands received the request.
  Strings reached;    ///< The work that was under way, by name.
};
BOOST_DESCRIBE_STRUCT(RequestOutcome, (), (listeners, reached))

/// Returns once every running command has obeyed or has ended. Throws when interrupted.
RequestOutcome SendRequest(const git::Repository& repository, const StopRequest& request);

/// Where one running command receives requests.
class Mailbox {
 public:
  explicit Mailbox(const git::Repository& repository);

  /// The unanswered requests, by file.
  std::map<fs::path, StopRequest> Waiting() const;
  static void Answer(const fs::path& file, const Strings& reached);

 private:
  std::optional<NodeLock> lock_;
  fs::path folder_;
};

}  // namespace bottega
