#include "cli/command.hpp"

#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "cli/input.hpp"
#include "core/dispatch/opening.hpp"

namespace bottega::cli {
namespace {

template <class Number>
std::optional<Number> Parsed(const std::string& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace

std::string Arguments::Text(const std::string& name) const { return Join(List(name), " "); }

Strings Arguments::List(const std::string& name) const {
  return Has(name) ? values_.at(name) : Strings{};
}

std::optional<int> Arguments::Count(const std::string& name, int most) const {
  if (!Has(name)) return std::nullopt;
  const auto count = Parsed<int>(Text(name));
  if (count && *count >= 1 && *count <= most) return count;
  throw BadUsage(fmt::format("{} cannot be \"{}\"", name, Text(name)),
                 fmt::format("give a whole number from 1 to {}", most));
}

std::optional<double> Arguments::Amount(const std::string& name) const {
  if (!Has(name)) return std::nullopt;
  const auto amount = Parsed<double>(Text(name));
  if (amount && std::isfinite(*amount) && *amount >= 0) return amount;
  throw BadUsage(fmt::format("{} cannot be \"{}\"", name, Text(name)),
                 "give a number, such as 7.50");
}

Invocation::Invocation(std::string name, Arguments arguments, Console& console, Clock& clock,
                       Access access)
    : name_(std::move(name)),
      arguments_(std::move(arguments)),
      console_(console),
      clock_(clock),
      access_(access) {}

void Invocation::Relocate(const Paths& paths, const fs::path& directory) {
  paths_ = paths;
  directory_ = directory;
  repository_.reset();
}

Context& Invocation::context() {
  if (context_) return *context_;
  const Paths& paths = paths_ ? *paths_ : paths_.emplace(Paths::FromEnvironment());
  plugins_.emplace(paths.plugins, [this] { return LocksInForce(); }, console_);
  return context_.emplace(Context{paths, *plugins_, console_, clock_});
}

std::vector<PinFile> Invocation::LocksInForce() {
  std::vector<PinFile> locks = OrganizationPins();
  try {
    repository();
  } catch (const git::NoRepository&) {
    return locks;
  }
  if (auto own = RepositoryPins(repository().checkout())) locks.push_back(std::move(*own));
  return locks;
}

Session& Invocation::session() {
  if (session_) return *session_;
  Policy policy = PolicyFrom(*this);
  if (arguments_.Has("--all")) {
    // A question would hold up all the other tasks.
    policy.takes_new_settings =
        [given = arguments_.Has("--new-settings")](const auto& /*difference*/) { return given; };
  } else {
    // A single task has its own budget, and retries no agent unless the person gives --wait.
    policy.budget_usd.reset();
    policy.waits_out_limits = arguments_.Has("--wait");
    policy.retries = false;
  }
  return session_.emplace(context(), repository(), std::move(policy));
}

const git::Repository& Invocation::repository() {
  if (repository_) return *repository_;
  repository_ =
      OpenRepository(context().paths, directory_.empty() ? fs::current_path() : directory_);
  if (access_ == Access::kChanges) PrepareForWork(context(), *repository_);
  return *repository_;
}

}  // namespace bottega::cli
