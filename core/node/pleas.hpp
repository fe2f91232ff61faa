// How one terminal reaches the commands that work in a repository. Each of those holds a numbered
// lock, and looks into the folder of that number. So no process id is stored, and nothing goes
// stale.
#pragma once

#include <boost/describe.hpp>

#include "core/git/repository.hpp"
#include "core/system/lock.hpp"

namespace bottega {

/// kRepeat: end the running dispatch, and do it again.
BOOST_DEFINE_ENUM_CLASS(PleaKind, kStop, kRepeat)

struct Plea {
  static constexpr int kVersion = 1;
  PleaKind kind = PleaKind::kStop;
  fs::path work;  ///< Its directory. It stands for all below it too; empty, for everything.
};
BOOST_DESCRIBE_STRUCT(Plea, (), (kind, work))

struct PleaOutcome {
  static constexpr int kVersion = 1;
  int listeners = 0;  ///< The commands that heard it.
  Strings reached;    ///< The work that was under way, by name.
};
BOOST_DESCRIBE_STRUCT(PleaOutcome, (), (listeners, reached))

/// Returns once each command has done as it is asked, or has ended. Throws when interrupted.
PleaOutcome Plead(const git::Repository& repository, const Plea& plea);

/// One command's end of that.
class Mailbox {
 public:
  explicit Mailbox(const git::Repository& repository);

  /// Those that have no answer yet, by their files.
  std::map<fs::path, Plea> Waiting() const;
  static void Answer(const fs::path& file, const Strings& reached);

 private:
  std::optional<NodeLock> lock_;
  fs::path folder_;
};

}  // namespace bottega
