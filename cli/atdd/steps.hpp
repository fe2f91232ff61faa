// What `atdd run` and `demo atdd` say and ask.
#pragma once

#include "cli/command.hpp"
#include "core/atdd/run.hpp"

namespace bottega::cli {

/// Runs the story and gives the exit code. With `asks`, it asks where a person is needed.
int RunStory(Invocation& call, atdd::Story& story, atdd::RunOptions options, bool asks);

void SayWhatStartsOver(Console& console, const atdd::State& state, const atdd::Spec& spec);

std::string StoryText(Invocation& call, const atdd::Folder& folder);
/// Says whether --json was given.
bool PrintStoryJson(Invocation& call, const atdd::Folder& folder);

}  // namespace bottega::cli
