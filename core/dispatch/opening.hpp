#pragma once

#include "core/config/paths.hpp"
#include "core/config/settings.hpp"
#include "core/git/repository.hpp"
#include "core/host/context.hpp"

namespace bottega {

/// The settings for agents' work in the folder where the command was started, on the usual base.
Settings SettingsOf(const git::Repository& repository);

/// What the checkout's own bottega.json says for that folder. It asks git nothing.
Settings WrittenInCheckout(const git::Repository& repository);

/// The user's repository as their settings have it. Settings that cannot be read count as the
/// defaults here, so that they stand in the way only of the commands that need them.
git::Repository OpenRepository(const Paths& paths, const fs::path& directory);

/// Before a command changes anything: finds the user's hooks, and mends what a kill inside git
/// left.
void PrepareForWork(Context& context, git::Repository& repository);

}  // namespace bottega
