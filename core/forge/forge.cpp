#include "core/forge/forge.hpp"

#include <set>

#include <fmt/core.h>

#include "core/forge/own_part.hpp"
#include "core/host/service.hpp"
#include "core/markdown/inert.hpp"
#include "core/system/hash.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

struct OwnPull {
  static constexpr int kVersion = 1;
  std::int64_t number = 0;
};
BOOST_DESCRIBE_STRUCT(OwnPull, (), (number))

}  // namespace

Forge::Forge(Hosting hosting, const fs::path& private_dir, Strings bot_logins)
    : plugin_(hosting.plugin),
      base_(std::move(hosting.base)),
      head_(std::move(hosting.head)),
      bot_logins_(std::move(bot_logins)) {
  plugin_->Require(BOTTEGA_FORGE_1);
  // Numbers mean something only on one repository of one host.
  const std::string key = base_.host.empty() ? "" : Lowercase(base_.host + "/" + base_.path);
  own_pulls_dir_ = private_dir / "pulls" / Sha256(key).substr(0, 16);
}

Forge Forge::Choose(Context& context, const git::Repository& repository, const Settings& settings) {
  return {FindHosting(context, repository, settings.forge), repository.private_dir(),
          settings.auto_merge.bot_logins};
}

template <class Request>
typename Request::Reply Forge::Call(const Request& request) const {
  return Service(*plugin_, BOTTEGA_FORGE_1).Call(request);
}

sdk::ForgeInfo Forge::Describe() const { return Call(sdk::DescribeForge{base_}); }

Forge Forge::WithinBase() const {
  Forge within = *this;
  within.head_ = base_;
  return within;
}

std::vector<sdk::Pull> Forge::PullsFrom(const std::string& head) const {
  return Call(sdk::FindPulls{base_, head_, head}).pulls;
}

std::optional<sdk::Pull> Forge::FindPull(const std::string& head) const {
  const std::vector<sdk::Pull> pulls = PullsFrom(head);
  for (const sdk::PullState state : {sdk::PullState::kOpen, sdk::PullState::kMerged}) {
    const auto found = std::ranges::find(pulls, state, &sdk::Pull::state);
    if (found == pulls.end()) continue;
    // A crash may have come between opening it and remembering it.
    if (HasOwnPart(found->body)) Remember(*found);
    return *found;
  }
  return std::nullopt;
}

sdk::Pull Forge::GetPull(std::int64_t number) const { return Call(sdk::GetPull{{base_, number}}); }

sdk::Pull Forge::GetPullWithAuthor(std::int64_t number) const {
  return Call(sdk::GetPull{{base_, number}, true});
}

sdk::Pull Forge::Open(sdk::OpenPull open) const {
  open.repository = base_;
  open.head_repository = head_;
  sdk::Pull pull = Call(open);
  Remember(pull);
  return pull;
}

sdk::Pull Forge::Edit(const sdk::Pull& pull, sdk::EditPull edit) const {
  static_cast<sdk::AboutPull&>(edit) = {base_, pull.number};
  return Call(edit);
}

sdk::Pull Forge::Merge(const sdk::Pull& pull, sdk::MergePull merge) const {
  static_cast<sdk::AboutPull&>(merge) = {base_, pull.number};
  return Call(merge);
}

std::vector<sdk::Check> Forge::ChecksOn(const std::string& commit) const {
  return Call(sdk::ListChecks{base_, commit}).checks;
}

std::vector<FailedCheck> Forge::FailuresAmong(const std::vector<sdk::Check>& checks) const {
  std::vector<FailedCheck> failures;
  for (const sdk::Check& check : checks) {
    if (check.state != sdk::CheckState::kFailed) continue;
    failures.push_back({check, Call(sdk::GetCheckLog{base_, check.id})});
  }
  return failures;
}

Discussion Forge::RemarksOn(const sdk::Pull& pull, const sdk::ForgeInfo& info) const {
  const sdk::AboutPull which{base_, pull.number};
  Discussion discussion{.comments = Call(sdk::ListPullComments{which}).comments};
  if (info.has_reviews) {
    discussion.reviews = Call(sdk::ListReviews{which}).reviews;
    discussion.threads = Call(sdk::ListThreads{which}).threads;
  }
  MarkBots(discussion, bot_logins_);
  return discussion;
}

Discussion Forge::DiscussionOf(const sdk::Pull& pull) const {
  const sdk::ForgeInfo info = Describe();
  Discussion discussion = RemarksOn(pull, info);
  if (info.has_checks) discussion.failed_checks = FailuresAmong(ChecksOn(pull.head_commit));
  return discussion;
}

void Forge::Comment(std::int64_t number, const std::string& body, const std::string& key) const {
  Call(sdk::CommentOnPull{{base_, number}, markdown::Inert(body), key});
}

void Forge::Reply(std::int64_t number, const std::string& thread, const std::string& body,
                  const std::string& key) const {
  Call(sdk::ReplyToThread{{base_, number}, thread, markdown::Inert(body), key});
}

void Forge::Resolve(std::int64_t number, const std::string& thread) const {
  Call(sdk::ResolveThread{{base_, number}, thread});
}

std::vector<sdk::Pull> Forge::OwnPulls() const {
  std::set<std::int64_t> numbers;
  for (const fs::path& file : ListDirectory(own_pulls_dir_)) {
    if (const auto own = ReadStored<OwnPull>(file)) numbers.insert(own->number);
  }
  std::vector<sdk::Pull> pulls;
  for (const std::int64_t number : numbers) {
    try {
      pulls.push_back(GetPull(number));
    } catch (const PluginError& error) {
      if (error.status() != BOTTEGA_NOT_FOUND) throw;
    }
  }
  return pulls;
}

void Forge::Remember(const sdk::Pull& pull) const {
  const fs::path file = own_pulls_dir_ / fmt::format("{}.json", pull.number);
  if (fs::exists(file)) return;
  fs::create_directories(own_pulls_dir_);
  WriteStored(file, OwnPull{pull.number}, Durability::kSynced);
}

}  // namespace bottega
