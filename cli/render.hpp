// Turns the core's values into text.
#pragma once

#include "cli/console.hpp"
#include "core/forge/pull_state.hpp"
#include "core/system/amounts.hpp"
#include "core/task/approval.hpp"
#include "core/task/view.hpp"

namespace bottega::cli {

/// A line of a name and its value; nothing for an empty value.
std::string Field(const std::string& name, const std::string& value);

/// Rows with their columns lined up, and no line feed at the end.
std::string Table(const std::vector<Strings>& rows);

/// "003 reviewer builder opus → needs-work (2m14s)"
std::string RunLine(const task::Dispatched& run);

/// "blocked: no upload server", with the reset time of a limit.
std::string StopText(const engine::Stop& stop);
/// The same after "stopped: ", unless that is the reason's own name.
std::string StoppedText(const engine::Stop& stop);

std::string ApprovalText(const std::string& id, const task::ApprovalReport& report);
std::string TaskText(const task::View& view);

/// With "~" for the user's home.
std::string ShortPath(const fs::path& path);

/// For an open pull request that has no web page.
void SayHowToMerge(Console& console, const Forge& forge, const sdk::Pull& pull);

}  // namespace bottega::cli
