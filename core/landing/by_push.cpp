// Delivery as one commit, pushed onto the target.
#include "core/git/commits.hpp"
#include "core/landing/delivery.hpp"
#include "core/landing/push.hpp"

namespace bottega {
namespace {

class PushDelivery : public Delivery {
 public:
  PushDelivery(Node& node, DeliveryRules rules) : Delivery(node, std::move(rules), true) {}

 private:
  std::optional<PullStatus> Fate() const override {
    if (!progress().push || !git().IsAncestor(progress().push->commit, TipAfterLanding()))
      return std::nullopt;
    return PullStatus{PullOutcome::kMerged, "it is on " + target()};
  }

  Admission Admit() override {
    const std::optional<PullStatus> fate = Fate();
    return fate ? Admission{fate->proof()} : Admission{};
  }

  bool MayJoin(const StackedCommit& below) override {
    return !progress().push || !git().IsAncestor(progress().push->commit, below.commit);
  }

  std::string CommitOn(const StackedCommit& below, const std::string& tree) override {
    Strings parents{below.commit};
    const std::string merged = rules().shipment().second_parent;
    if (!merged.empty() && git().IsAncestor(merged, Head()) &&
        !git().IsAncestor(merged, below.commit))
      parents.push_back(merged);
    const bool adds_nothing = tree == below.tree && parents.size() == 1;
    return adds_nothing ? below.commit : git::CommitTree(git(), tree, parents, CommitMessage());
  }

  bool IsClear() override {
    if (is_for_trunk())
      throw Refused("bottega never pushes onto " + target(), "deliver by pull request");
    return true;
  }

  // Records the commit before Land pushes it, so that a run after a crash can look for it.
  void Deliver(const StackedCommit& own) override {
    node().Store(Pushed{own.commit, node().workspace().Current().tree});
  }

  ActionResult Land(Batch& batch) override {
    if (!batch.Deliver()) return {"unproved", "other work has left the batch"};
    const Outgoing outgoing{forge().base_remote(), target(), batch.top().commit,
                            batch.base().commit};
    try {
      if (PushWork(node().session(), node().workspace().git(), outgoing)) return {};
      return {"behind", target() + " moved on while the work was proved on it"};
    } catch (const Error& error) {
      if (batch.size() == 1) throw;
      batch.Disband();  // A hook may object to only one of the members.
      return {"unproved", error.what()};
    }
  }

  std::string LandingText() const override {
    return fmt::format("pushed {} onto {}", git::Abbreviated(progress().push.value().commit),
                       target());
  }

  std::string MissingOnTarget() const override {
    return Fate() ? "" : progress().push.value().commit;
  }

  bool Retire(const std::optional<std::string>& local) override {
    return !local || git().TreeOf(*local) == progress().push.value().tree;
  }
};

}  // namespace

std::unique_ptr<Delivery> Delivery::ByPush(Node& node, DeliveryRules rules) {
  return std::make_unique<PushDelivery>(node, std::move(rules));
}

}  // namespace bottega
