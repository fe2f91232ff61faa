#include "catalog.hpp"

#include <bottega/json_lines.hpp>
#include <bottega/shell.hpp>

#include "launch.hpp"
#include "names.hpp"

namespace bottega::opencode {
namespace {

/// `opencode models` exits before it has written a long listing to a pipe, but not to a file.
constexpr const char* kThroughAFile =
    R"(file=$(mktemp) && exec 3>"$file" 4<"$file" && rm "$file" && "$@" >&3 && cat <&4)";

/// Each model's name is on a line of its own, followed by an indented JSON object.
std::string_view EntryOf(std::string_view listing, const std::string& name) {
  const std::size_t heading = listing.find("\n" + name + "\n{");
  if (heading == std::string_view::npos) return {};
  listing.remove_prefix(listing.find('{', heading + name.size() + 1));
  return listing.substr(0, listing.find("\n}") + 2);
}

/// The first line of a message that is coloured for a terminal.
std::string ComplaintIn(std::string text) {
  for (auto at = text.find('\x1b'); at != std::string::npos; at = text.find('\x1b', at)) {
    text.erase(at, std::min(text.find('m', at), text.size()) - at + 1);
  }
  return text.substr(0, text.find('\n'));
}

std::string ListModels(const sdk::Host& host, const std::string& program,
                       const std::string& provider, const sdk::Profile& profile) {
  sdk::RunRequest request{
      .argv = {"/bin/sh", "-c", kThroughAFile, "sh", program, "models", provider, "--verbose"},
      .env = profile.env};
  request.env.merge(Switches());
  const sdk::RunResult listed = host.Run(request);
  if (listed.exit_code == 0) return "\n" + listed.out;
  // A provider that has no credentials is not found either.
  if (listed.err.find("Provider not found") != std::string::npos) {
    throw sdk::Error(BOTTEGA_UNAVAILABLE,
                     "opencode is not signed in to a provider named \"" + provider + '"',
                     kSignInHint);
  }
  throw sdk::Error(BOTTEGA_UNAVAILABLE, "opencode models failed: " + ComplaintIn(listed.err),
                   "to see why: " + sdk::ShellLine({program, "models", provider}));
}

}  // namespace

Model LookUpModel(const sdk::Host& host, const std::string& program, const sdk::Profile& profile) {
  const std::string provider = ModelName(profile.model).provider;
  if (provider.empty() || provider.starts_with('-')) {
    throw sdk::Error(BOTTEGA_INVALID,
                     "the model \"" + profile.model + "\" is not written as PROVIDER/MODEL",
                     "use a name from: " + sdk::ShellLine({program, "models"}));
  }
  const std::string listing = ListModels(host, program, provider, profile);
  sdk::JsonLines parser;
  const sdk::JsonView entry = parser.Parse(EntryOf(listing, profile.model));
  if (!entry.exists()) {
    throw sdk::Error(
        BOTTEGA_INVALID, "opencode has no model \"" + profile.model + '"',
        "use a name from: " + sdk::ShellLine({program, "models", provider, "--refresh"}));
  }
  return {.variants = entry["variants"].keys(),
          .has_price = entry["cost"]["output"].number<double>().value_or(0) > 0};
}

}  // namespace bottega::opencode
