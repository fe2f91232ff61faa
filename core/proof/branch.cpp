#include "core/proof/branch.hpp"

#include <fmt/core.h>

#include "core/dispatch/base_settings.hpp"
#include "core/dispatch/launcher.hpp"
#include "core/git/base.hpp"
#include "core/git/remote.hpp"
#include "core/proof/coverage/ahead.hpp"
#include "core/proof/floors.hpp"
#include "core/proof/floors/tests.hpp"
#include "core/proof/suite/suite.hpp"

namespace bottega::proof {
namespace {

Settings SettingsOfWork(const FloorInput& input) {
  const FilesInTree files(input.git(), input.tree, "the work");
  return LoadSettings(files, input.testing.repository().folder());
}

std::string RequireCommit(const git::Git& git, const std::string& name) {
  const auto commit = name.starts_with('-') ? std::nullopt : git.FindCommit(name);
  if (commit) return *commit;
  throw Refused(fmt::format("there is no branch or commit \"{}\"", name),
                "to see the branches: git branch --all");
}

/// Prefers the remote's branch, if this clone knows it, since a pull request is compared with that.
git::Tip TipOfBranch(const git::Git& git, const std::string& branch) {
  const auto fetched = git::LastFetched(git, branch);
  return {branch, fetched ? *fetched : RequireCommit(git, branch)};
}

git::Tip BaseFor(const git::Git& here, const git::Repository& repository, const std::string& wanted,
                 const std::string& head) {
  git::Tip base{wanted, wanted.empty() ? "" : RequireCommit(here, wanted)};
  if (wanted.empty()) {
    base = TipOfBranch(here, git::KnownBase(repository, ""));
    const BaseFiles files(repository.git(), base.branch, base.commit);
    const std::string named = WrittenSettings(files.files(), repository.folder()).base;
    if (!named.empty()) base = TipOfBranch(here, named);
  }
  const auto fork = here.MergeBase(base.commit, head);
  if (!fork) {
    throw Refused(
        fmt::format("this clone has no history that the work shares with {}", base.branch),
        "name another with --base, or fetch the rest: git fetch --unshallow");
  }
  return {base.branch, *fork};
}

/// Warns if the change sets its own test command, which may be meant to correct a wrong guess.
void WarnOfUnusedCommand(const FloorInput& input, const Settings& guessed) {
  try {
    const Settings own = SettingsOfWork(input);
    if (!own.proposed_by.empty() || own.test_cmd.empty() || own.test_cmd == guessed.test_cmd)
      return;
    input.reporter().Warning(fmt::format(
        "the base's usual test command, `{}`, is used; the work's applies once it is on {}",
        guessed.test_cmd, input.base.branch));
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kRefused)
      throw;  // Settings that are not used need not be valid.
  }
}

/// A base that the person named is taken as it is: in CI, a local branch may be the work itself.
Settings SettingsOfBase(const FloorInput& input, bool is_named) {
  const std::string& folder = input.testing.repository().folder();
  if (is_named)
    return LoadSettings(FilesInTree(input.git(), input.base_tree, input.base.branch), folder);
  return LoadSettings(BaseFiles(input.git(), input.base.branch, input.base.commit).files(), folder);
}

/// The base's tree, with each bottega.json that the work only shares with the local trunk.
std::string WithUnpushedSettings(const FloorInput& input) {
  const git::Git& git = input.git();
  const auto local = git.FindCommit("refs/heads/" + input.base.branch);
  const auto shared = local ? git.MergeBase(*local, input.head) : std::nullopt;
  if (!shared || shared == input.base.commit) return input.base_tree;
  const std::vector<git::Change> of_work = input.Changes();
  Strings entries;
  for (const git::Change& change : git::ChangesBetween(git, input.base_tree, *shared)) {
    const bool is_settings = fs::path(change.path).filename() == kSettingsFile;
    if (is_settings && change.after.exists() && Has(of_work, change))
      entries.push_back(change.after.At(change.path));
  }
  return entries.empty() ? input.base_tree : input.testing.TreeWith(input.base_tree, entries);
}

Settings SettingsFor(const FloorInput& input, bool is_base_named) {
  Settings settings = SettingsOfBase(input, is_base_named);
  if (!settings.proposed_by.empty()) WarnOfUnusedCommand(input, settings);
  if (!settings.test_cmd.empty() || settings.wants_no_tests) return settings;
  const Settings own = SettingsOfWork(input);
  if (own.test_cmd.empty()) {
    throw Refused("found no test command, so there is nothing to prove the work with",
                  R"(put yours in bottega.json, as in {"test_cmd": "make test"})");
  }
  input.reporter().Warning("the base has no test command, so the work's own is used");
  const auto checks = settings.checks;
  settings = own;
  for (const auto& [name, line] : checks) settings.checks[name] = line;
  return settings;
}

/// The logs of the last few commands are kept.
fs::path NewLogFolder(const Testing& testing, EpochSeconds now) {
  constexpr std::size_t kKept = 20;
  const fs::path logs = testing.directory() / "logs";
  const std::vector<fs::path> earlier = ListDirectory(logs);
  for (std::size_t index = 0; index + kKept < earlier.size(); ++index) RemoveTree(earlier[index]);
  return logs / (LocalTime(now, "%Y%m%d-%H%M%S-") + testing.id().substr(0, 4));
}

/// Hides progress lines, because the results are shown together at the end.
class QuietReporter : public LabelledReporter {
 public:
  explicit QuietReporter(Reporter& to) : LabelledReporter(to, "") {}
  void Progress(const std::string& /*message*/) override {}
};

FloorInput FloorInputFor(Context& context, Testing& testing, const Masker& masker,
                         const BranchRequest& request) {
  const git::Repository& repository = testing.repository();
  repository.RequireCommits();
  const git::Git below = repository.git().In(request.directory);
  const git::Git here = below.In(below.Run({"rev-parse", "--show-toplevel"}));
  FloorInput input{.context = context, .testing = testing, .masker = masker};
  input.head = RequireCommit(here, request.ref.empty() ? "HEAD" : request.ref);
  input.tree = here.TreeOf(input.head);
  if (request.ref.empty()) {
    const git::Status status = git::ReadStatus(here);
    input.tree = git::TreeOfFiles(here, status);
    input.edited_submodules = status.edited_submodules;
  }
  testing.held().Hold(input.tree, input.head);
  input.base = BaseFor(here, repository, request.base, input.head);
  input.base_tree = here.TreeOf(input.base.commit);
  if (request.base.empty()) input.base_tree = WithUnpushedSettings(input);
  input.settings = SettingsFor(input, !request.base.empty());
  if (!input.settings.proposed_by.empty()) context.reporter.Warning(TestsText(input.settings));
  input.log_dir = NewLogFolder(testing, context.clock.Now());
  input.may_reuse = request.is_quick;
  input.is_thorough = request.is_thorough;
  return input;
}

/// Keeps in `branch` the counts that a floor has beyond its proof.
Proof CheckFloor(const std::string& floor, const FloorInput& input, BranchProof& branch) {
  if (floor == kReach) return (branch.reach = MeasureReach(input)).proof;
  if (floor == kMutants) return (branch.mutants = TryMutants(input)).proof;
  return FindFloor(floor)->check(input);
}

}  // namespace

bool BranchProof::Holds(const Proof& proof) const {
  return proof.passes() && std::ranges::all_of(disclosure.findings, [&](const Finding& finding) {
           return finding.floor != proof.floor || finding.is_accepted();
         });
}

bool BranchProof::is_proved() const {
  return std::ranges::all_of(proofs, [&](const Proof& proof) { return Holds(proof); });
}

BranchProof ProveBranch(Context& context, Testing& testing, const Masker& masker,
                        const BranchRequest& request) {
  QuietReporter quiet(context.reporter);
  Context quietly{context.paths, context.plugins, quiet, context.clock};
  const FloorInput input = FloorInputFor(quietly, testing, masker, request);
  CheckLauncher(context.paths, input.settings.test_launcher);
  if (input.tree == input.base_tree)
    context.reporter.Warning("nothing differs from the base; to choose another: --base REF");
  const bool has_suite = !input.settings.test_cmd.empty();
  Strings floors = has_suite ? Strings{kTests} : Strings{};
  AddFloorsOfAllWork(floors);
  std::erase_if(floors,
                [&](const std::string& floor) { return Has(IdleFloors(input.settings), floor); });
  BranchProof branch{.tree = input.tree, .base = input.base, .is_quick = request.is_quick};
  MeasuringAhead measuring;
  for (const std::string& floor : floors) {
    measuring.Before(floor, floors, input);
    Proof& proof = branch.proofs.emplace_back(CheckFloor(floor, input, branch));
    proof.floor = floor;
    proof.subject = input.tree;
    if (proof.label == kNotTried) branch.disclosure.Gather({.findings = proof.findings});
    branch.disclosure.Take(proof);
  }
  const Strings unknown = Accept(branch.disclosure.findings, request.accepted,
                                 PersonIn(testing.repository()), request.reason);
  if (!unknown.empty()) context.reporter.Warning("no finding is named " + Summarize(unknown));
  if (!has_suite || branch.proofs.front().label == kCannotStart) return branch;

  Suite suite(input);
  const results::Report& report = suite.OnWork().report;
  branch.counts = {report.Count(results::Outcome::kPassed), report.Count(results::Outcome::kFailed),
                   report.Count(results::Outcome::kSkipped)};
  if (request.tries_hunks && branch.proofs.front().passes())
    branch.unguarded = FindUnguardedHunks(input, context.reporter);
  return branch;
}

Proof TrySuite(Context& context, Testing& testing, const Masker& masker, const Settings& settings) {
  const git::Git& git = testing.repository().git();
  const std::string head = RequireCommit(git, "HEAD");
  const std::string tree = git.TreeOf(head);
  const FloorInput input{context,  testing,    masker,
                         settings, {"", head}, tree,
                         head,     tree,       NewLogFolder(testing, context.clock.Now())};
  return CheckBaseAnew(input);
}

std::string PersonIn(const git::Repository& repository) {
  return repository.git().ConfigValue("user.name").value_or("a person");
}

}  // namespace bottega::proof
