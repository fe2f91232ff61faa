#include "core/atdd/base_mark.hpp"

#include "core/git/removed.hpp"

namespace bottega::atdd {
namespace {

constexpr std::string_view kBaseMarkStart = "<!-- base ";

}  // namespace

std::string BaseMark(const std::string& commit) {
  return std::string(kBaseMarkStart) + commit + " -->";
}

std::string BaseOfAdopted(const git::Git& git, const std::string& body, const std::string& head,
                          const std::string& tip) {
  const Strings forks = git::RemovedForks(git, git::IdsAfter(kBaseMarkStart, body), tip, head);
  return forks.empty() ? git.Run({"merge-base", tip, head}) : forks.front();
}

}  // namespace bottega::atdd
