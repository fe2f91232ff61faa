// The promises of the task loop, for any sequence of outcomes, crashes and moves by a person.
#include <rapidcheck.h>

#include "core/task/loop.hpp"
#include "support/route_test.hpp"

namespace bottega::task {
namespace {

using engine::Answer;

/// An event, and what was so just before it.
struct Moment {
  Event event;
  std::string tree;
  std::string step;
  int rounds_given = 0;  ///< By a person, when the event is their `run` or `resume`.

  template <class Kind>
  const Kind* As() const {
    return std::get_if<Kind>(&event);
  }

  /// Null unless the event ends a good dispatch of the role.
  const engine::WorkFinished* PassOf(const std::string& role) const {
    const auto* work = As<engine::WorkFinished>();
    return work != nullptr && work->worker == role && !work->failure ? work : nullptr;
  }
};

using Story = std::vector<Moment>;

/// Plays one task on the route that ships. Each choice takes a die; 0 is the uneventful one, so a
/// failing case shrinks to the few choices that matter.
class Player {
 public:
  static Story Play(std::vector<std::uint8_t> dice) {
    Player player(std::move(dice));
    player.Approve();
    while (player.rolled_ < player.dice_.size()) player.Move();
    return std::move(player.story_);
  }

  void operator()(const engine::Dispatch& dispatch) {
    const std::string& name = dispatch.roles.at(0);
    engine::WorkFinished work{.worker = name, .run = static_cast<int>(state_.runs.size()) + 1};
    Record(engine::WorkStarted{.worker = name, .run = work.run});
    if (name == role::kImplementer) Edit();
    work.subject = tree_;
    if (OneIn(8)) {
      work.failure = engine::Stop{.reason = "timeout"};
    } else if (name != role::kImplementer) {
      work.signal =
          Pick<std::string>({"ready", "ready", "ready", "needs-work", "needs-work", "", "blocked"});
    }
    RC_LOG() << name << " on " << tree_ << ": " << (work.failure ? "fails" : work.signal) << '\n';
    Record(work);
  }

  void operator()(const engine::Check& check) {
    const Answer answer = OneIn(6)
                              ? Pick<Answer>({Answer::kRefuse, Answer::kEscalate, Answer::kPending})
                              : Answer::kPass;
    RC_LOG() << check.floor << " on " << tree_ << ": answer " << static_cast<int>(answer) << '\n';
    Record(engine::Proof{check.floor, tree_, answer, "refused"});
  }

  void operator()(const engine::Rest& /*rest*/) {
    const auto moves = {&Player::Resume, &Player::Resume, &Player::Resume, &Player::Resume,
                        &Player::Resume, &Player::Sync,   &Player::Rewind, &Player::Approve};
    (this->*Pick(moves))();
  }

  template <class Effect>
  void operator()(const Effect& effect) {
    if constexpr (std::is_constructible_v<Event, Effect>) {
      Record(effect);
    } else {
      RC_FAIL("a task has no use for: " + Describe(effect));
    }
  }

 private:
  explicit Player(std::vector<std::uint8_t> dice) : dice_(std::move(dice)) {}

  int Roll(std::size_t sides) {
    return rolled_ < dice_.size() ? static_cast<int>(dice_[rolled_++] % sides) : 0;
  }
  bool OneIn(std::size_t times) { return Roll(times) == 1; }
  template <class Choice>
  Choice Pick(std::initializer_list<Choice> choices) {
    return std::data(choices)[Roll(choices.size())];
  }

  void Record(const Event& event, int rounds_given = 0) {
    story_.push_back({event, tree_, state_.position.step, rounds_given});
    state_.Apply(event);
  }

  void Move() {
    static const engine::Route route = ShippedRoute("task");
    if (OneIn(12)) Edit();
    if (state_.phase() == Phase::kRunning && OneIn(24)) Crash();
    const engine::Facts facts{
        .subject = tree_, .spent_usd = OneIn(24) ? 2.0 : 0.0, .budget_usd = 1, .has_waited = true};
    const engine::Effect effect = engine::Next(FitRoute(route, state_), state_.position, facts);
    RC_LOG() << "> " << Describe(effect) << '\n';
    std::visit(*this, effect);
  }

  /// Few trees, so that work often stays as it was or goes back to an earlier state.
  void Edit() { tree_ = Pick<std::string>({"a", "b", "c"}); }

  void Crash() {
    RC_LOG() << "crash\n";
    Record(engine::Parked{.stop = {.reason = "interrupted"}});
    if (OneIn(2)) Record(engine::Resumed{});  // The same `run` again.
  }

  void Approve() {
    Approved approved{.rounds = 1 + Roll(3)};
    if (OneIn(2)) approved.roles[role::kJudge] = "thinker";
    if (OneIn(2)) approved.settings.test_cmd = "make test";
    if (OneIn(2)) approved.settings.quick_test_cmd = "make quick";
    RC_LOG() << "approve --rounds " << approved.rounds << '\n';
    Record(approved);
    Record(ResumptionOf(state_, approved.rounds, false), approved.rounds);
  }

  void Resume() {
    const int rounds = 1 + Roll(3);
    RC_LOG() << "resume --rounds " << rounds << '\n';
    if (OneIn(12)) Record(TestsWaived{"they need a database"});
    Record(ResumptionOf(state_, rounds, OneIn(2)), rounds);
  }

  void Sync() {
    RC_LOG() << "sync\n";
    tree_ = "merged-" + std::to_string(story_.size());
    Record(Synced{.tree = tree_, .conflicts = OneIn(2) ? Strings{"export.sh"} : Strings{}});
  }

  void Rewind() {
    if (state_.runs.empty()) return;
    const Dispatched run = state_.runs.at(Roll(state_.runs.size()));
    RC_LOG() << "rewind " << run.seq << '\n';
    tree_ = run.tree;
    Record(Rewound{.run = run.seq});
  }

  std::vector<std::uint8_t> dice_;
  std::size_t rolled_ = 0;
  std::string tree_ = "a";
  State state_;
  Story story_;
};

bool StopsAtTheCap(const Moment& moment) {
  const auto* parked = moment.As<engine::Parked>();
  return parked != nullptr && parked->stop.reason == "cap-reached";
}

/// `check` gives the number of times that the story put its rule to the test.
void ForAnyStory(int (*check)(const Story&)) {
  int occasions = 0;
  const auto die = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint8_t>());
  const auto dice = rc::gen::scale(8, rc::gen::container<std::vector<std::uint8_t>>(die));
  EXPECT_TRUE(rc::check([&] { occasions += check(Player::Play(*dice)); }));
  EXPECT_GT(occasions, 100) << "the stories hardly ever reach the rule";
}

TEST(TaskLoopProperty, TheCapHolds) {
  ForAnyStory([](const Story& story) {
    int passes_left = 0;
    int stops = 0;
    for (const Moment& moment : story) {
      // A round that is still with its implementer comes on top of those that `resume` gives.
      if (moment.rounds_given > 0) {
        passes_left = moment.rounds_given + (moment.step == kImplementStep ? 1 : 0);
      }
      if (moment.PassOf(role::kImplementer) != nullptr) --passes_left;
      RC_ASSERT(passes_left >= 0);
      if (StopsAtTheCap(moment)) ++stops;
    }
    return stops;
  });
}

TEST(TaskLoopProperty, NoImplementerPassGoesUnreviewed) {
  ForAnyStory([](const Story& story) {
    bool awaits_review = false;
    int passes = 0;
    for (const Moment& moment : story) {
      const bool is_pass = moment.PassOf(role::kImplementer) != nullptr;
      if (is_pass || StopsAtTheCap(moment) || moment.As<engine::Finished>() != nullptr) {
        RC_ASSERT_FALSE(awaits_review);
      }
      // Only a person can send the implementer back first: with a new plan, tree or conflict.
      const auto* synced = moment.As<Synced>();
      const bool starts_over = moment.As<Approved>() != nullptr ||
                               moment.As<Rewound>() != nullptr ||
                               (synced != nullptr && !synced->conflicts.empty());
      if (starts_over || moment.PassOf(role::kReviewer) != nullptr) awaits_review = false;
      if (is_pass) {
        awaits_review = true;
        ++passes;
      }
    }
    return passes;
  });
}

/// What a task owes and what it has shown, worked out from its events without the engine.
class Proofs {
 public:
  void Read(const Moment& moment) {
    if (const auto* approved = moment.As<Approved>()) {
      approval_ = *approved;
      is_waived_ = false;
      holds_.clear();
    } else if (const auto* checked = moment.As<engine::Proof>()) {
      holds_[{checked->floor, moment.tree}] = checked->answer == Answer::kPass;
    } else if (const auto* work = moment.As<engine::WorkFinished>()) {
      holds_[{work->worker, moment.tree}] = work->signal == engine::kReady;
      had_conflicts_[work->run] = has_conflicts_;
    } else if (const auto* synced = moment.As<Synced>()) {
      has_conflicts_ = !synced->conflicts.empty();
    } else if (const auto* rewound = moment.As<Rewound>()) {
      has_conflicts_ = had_conflicts_.at(rewound->run);
    } else if (moment.As<TestsWaived>() != nullptr) {
      is_waived_ = true;
    }
  }

  Strings MissingFor(const std::string& tree) {
    Strings owed{role::kReviewer, "change", "findings"};
    if (approval_.roles.contains(role::kJudge)) owed.emplace_back(role::kJudge);
    if (!is_waived_ && !approval_.settings.test_cmd.empty()) owed.emplace_back("tests");
    if (!is_waived_ && !approval_.settings.quick_test_cmd.empty()) owed.emplace_back("quick-tests");
    if (has_conflicts_) owed.emplace_back("conflicts");
    std::erase_if(owed, [&](const std::string& proof) { return holds_[{proof, tree}]; });
    return owed;
  }

 private:
  Approved approval_;
  bool is_waived_ = false;
  bool has_conflicts_ = false;
  std::map<int, bool> had_conflicts_;  ///< By run.
  /// The last word of each floor and role on each tree.
  std::map<std::pair<std::string, std::string>, bool> holds_;
};

TEST(TaskLoopProperty, ATaskIsNeverDoneWithoutProofForItsFinalTree) {
  ForAnyStory([](const Story& story) {
    Proofs proofs;
    int endings = 0;
    for (const Moment& moment : story) {
      proofs.Read(moment);
      const auto* finished = moment.As<engine::Finished>();
      if (finished == nullptr) continue;
      RC_ASSERT(finished->subject == moment.tree);
      RC_ASSERT(proofs.MissingFor(moment.tree) == Strings{});
      ++endings;
    }
    return endings;
  });
}

}  // namespace
}  // namespace bottega::task
