// A forge and a tracker with no server. Pull requests and issues are rows in the clone's git
// directory, and a person merges with plain git.
#include <bottega/plugin.hpp>

#include "items.hpp"
#include "pulls.hpp"
#include "tracker.hpp"

namespace bottega::local {

class Local : public sdk::Plugin, public sdk::Forge, public Tracker {
 public:
  explicit Local(sdk::Host host) : Plugin(host), Tracker(host) {}

  using sdk::Forge::Handle;
  using Tracker::Handle;

  sdk::ForgeInfo Handle(const sdk::DescribeForge& request) override {
    const Database database(host(), request.repository);
    Git(host(), request.repository).Tips(AddressOf(request.repository), {"HEAD"});
    return {.account = Account()};
  }

  sdk::Pulls Handle(const sdk::FindPulls& request) override {
    return Pulls(host(), request.repository).Find(request);
  }

  sdk::Pull Handle(const sdk::GetPull& request) override {
    sdk::Pull pull = Pulls(host(), request.repository).Get(request.number);
    // Whoever can write the database is a collaborator, and no name is stored.
    if (request.with_author) pull.author = sdk::Author{.is_collaborator = true};
    return pull;
  }

  sdk::Pull Handle(const sdk::OpenPull& request) override {
    return Pulls(host(), request.repository).Open(request);
  }

  sdk::Pull Handle(const sdk::EditPull& request) override {
    return Pulls(host(), request.repository).Edit(request);
  }

  sdk::Pull Handle(const sdk::MergePull& request) override {
    return Pulls(host(), request.repository).Merge(request);
  }

  sdk::Comments Handle(const sdk::ListPullComments& request) override {
    Database database(host(), request.repository);
    return CommentsOn(database, std::to_string(LoadPull(database, request.number).number));
  }

  sdk::Comment Handle(const sdk::CommentOnPull& request) override {
    Database database(host(), request.repository);
    const std::string number = std::to_string(LoadPull(database, request.number).number);
    return AddComment(database, number, request.body, request.key);
  }
};

}  // namespace bottega::local

BOTTEGA_PLUGIN(bottega::local::Local, "local", BOTTEGA_VERSION)
