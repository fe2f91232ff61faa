// Makes folders read-only for one process and its descendants, and changes nothing else for them.
#pragma once

#include <string>
#include <vector>

#include <boost/describe/class.hpp>

namespace bottega {

/// Of the mounts that hold a file, the innermost decides.
struct Mount {
  std::string path;  ///< Without links. One that is gone is passed over.
  bool is_writable = false;
  bool operator==(const Mount&) const = default;
};
BOOST_DESCRIBE_STRUCT(Mount, (), (path, is_writable))

/// Outermost first, and without those that would change nothing. For one path, the last one wins.
std::vector<Mount> Needed(const std::vector<Mount>& mounts);

/// Moves this process, which must have one thread, into a mount namespace that has `mounts`, in
/// their order. Throws where the kernel does not allow it; the process is then of no further use.
void EnterMounts(const std::vector<Mount>& mounts);

}  // namespace bottega
