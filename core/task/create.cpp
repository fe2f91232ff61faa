#include "core/task/create.hpp"

#include <fmt/core.h>

#include "core/config/template.hpp"
#include "core/dispatch/base_settings.hpp"
#include "core/forge/forge.hpp"
#include "core/git/base.hpp"
#include "core/git/branches.hpp"
#include "core/markdown/embed.hpp"
#include "core/markdown/sections.hpp"
#include "core/node/preflight.hpp"
#include "core/system/lines.hpp"
#include "core/task/briefing.hpp"
#include "core/task/catalog.hpp"
#include "core/task/plan.hpp"

namespace bottega::task {
namespace {

constexpr const char* kBranchPrefix = "bottega/";
constexpr std::size_t kMaxTitleBytes = 1000;
constexpr std::size_t kSubjectBytes = 72;
constexpr std::size_t kSlugBytes = 48;

std::string CheckedRequest(const NewTask& wanted) {
  if (wanted.request.size() > kMaxRequestBytes) {
    throw Refused(
        fmt::format("the request is over the limit of {} MiB", kMaxRequestBytes / kMebibyte),
        "shorten it; long material can go in a file in the repository");
  }
  RequireUtf8(wanted.request, "the request");
  std::string request = Normalized(wanted.request);
  if (Trim(request).empty()) {
    throw BadUsage("the request is empty", "say what you want, as in: bottega go 'Add --dry-run'");
  }
  return request;
}

/// With --from, the work is all that the pull request will show, so it counts from the base.
void ChooseStart(const git::Repository& repository, const NewTask& wanted, Created& created,
                 Reporter& reporter) {
  const std::string tip = git::FreshTipOf(repository, created.base, reporter);
  if (wanted.from.empty()) {
    created.start = tip;
    git::WarnIfAhead(repository, created.base, tip, reporter);
    return;
  }
  const auto start = repository.git().FindCommit(wanted.from);
  if (!start) {
    throw Refused(fmt::format("--from {}: there is no such commit", wanted.from),
                  "fetch it first, or check the spelling with: git log --oneline");
  }
  const auto fork = repository.git().MergeBase(tip, *start);
  if (!fork) {
    throw Refused(fmt::format("--from {}: it shares no history with {}", wanted.from, created.base),
                  "name its base with --base; in a shallow clone, first: git fetch --unshallow");
  }
  created.start = *start;
  if (fork != start) created.fork = *fork;
}

}  // namespace

std::unique_ptr<Task> Create(Session& session, const NewTask& wanted) {
  Context& context = session.context();
  const git::Repository& repository = session.repository();
  const std::string request = CheckedRequest(wanted);
  const std::string title = CheckedTitle(wanted.title);
  Created created{.roles = wanted.roles,
                  .issue = wanted.issue,
                  .orders = wanted.orders,
                  .has_given_title = wanted.has_given_title,
                  .is_cut_later = wanted.orders.is_later && wanted.from.empty()};
  repository.RequireCommits();
  const Settings& settings = session.settings();
  if (!wanted.roles.empty())
    CheckBindings(LoadConfig(context.paths, context.plugins.Allowed()), wanted.roles);
  const Masker& masker = session.masker();  // Refuses a bad config.json before a task exists.
  created.base = git::ChooseBase(repository, wanted.base.empty() ? settings.base : wanted.base);
  ChooseStart(repository, wanted, created, context.reporter);
  // Mask first: a secret that is truncated or turned into a slug can no longer be recognized.
  created.title = title.empty() ? TitleFromRequest(masker.Mask(request)) : masker.Mask(title);
  created.folder = SettingsForAgents(repository, created.base, session.folder()).folder;
  git::RequireBranchName(repository.git(), BranchName(settings, kBranchPrefix, "task"));
  const git::BranchNames taken = git::AllBranches(repository);
  if (!wanted.orders.is_later) WarnOfUncommitted(repository, context.reporter);
  Document document(
      Template::Read(context.paths.profiles / "templates/task.md")
          .Fill({{"title", created.title}, {"request", markdown::Verbatim(request)}}));

  if (!wanted.orders.needs_planner()) WritePlanFromRequest(document);
  const std::string slug = Slug(created.title, kSlugBytes);
  const fs::path directory =
      Catalog(context, repository)
          .Claim(LocalTime(context.clock.Now(), "%Y%m%d-%H%M-") + (slug.empty() ? "task" : slug));
  created.id = directory.filename();
  created.branch = git::FreeName(BranchName(settings, kBranchPrefix, created.id), taken);
  created.worktree = repository.worktrees_dir() / created.id;
  try {
    auto folder = Folder::Lock(context, directory);
    folder->WriteDocument(document);
    folder->Record(created);
    return std::make_unique<Task>(session, std::move(folder));
  } catch (const std::exception&) {
    std::error_code ignored;
    fs::remove_all(directory, ignored);
    throw;
  }
}

void RequireReady(Session& session, const NewTask& wanted) {
  session.repository().RequireCommits();
  CheckBindings(session.config(), wanted.roles);
  Preflight(
      session,
      {.roles = UsesOf(RolesAtWork(BindingsWith(session.config(), wanted.roles), wanted.orders)),
       .test_launcher = session.settings().test_launcher,
       .commits = wanted.orders.opens_pull_request});
  if (wanted.orders.opens_pull_request)
    Forge::Choose(session.context(), session.repository(), session.settings()).Describe();
}

std::string TitleFromRequest(std::string_view request) {
  std::string_view rest = markdown::WithoutFrontMatter(request.substr(0, kMebibyte));
  while (!rest.empty()) {
    std::string title = OneLine(TakeLine(rest));
    const std::size_t marks = title.find_first_not_of("#>*-");
    if (marks == std::string::npos || title.starts_with("```")) continue;
    if (marks > 0 && title[marks] == ' ') title.erase(0, marks + 1);
    if (title.size() <= kSubjectBytes) return title;
    const std::size_t space = title.rfind(' ', kSubjectBytes);
    return Clipped(title,
                   space == std::string::npos || space < kSubjectBytes / 2 ? kSubjectBytes : space);
  }
  return "Untitled";
}

std::string CheckedTitle(const std::string& given) {
  RequireUtf8(given, "the title");
  std::string title = OneLine(Normalized(given));
  if (title.size() > kMaxTitleBytes) {
    throw Refused(fmt::format("the title is over the limit of {} bytes", kMaxTitleBytes),
                  "shorten it, and put the rest in the request");
  }
  return title;
}

}  // namespace bottega::task
