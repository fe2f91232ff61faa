// What `atdd run` and `demo atdd` say and ask.
#pragma once

#include "cli/command.hpp"
#include "core/atdd/run.hpp"

namespace bottega::cli {

/// Runs the story and returns the exit code. With `asks`, prompts where a person is needed.
int DriveStory(Invocation& call, atdd::Story& story, atdd::RunOptions options, bool asks);

void SayWhatStartsOver(Console& console, const atdd::State& state, const atdd::Spec& spec);

std::string StoryText(Invocation& call, const atdd::Folder& folder);
std::string ScenarioText(const atdd::Folder& folder, const std::string& slug);

/// Prints the story as JSON if --json was given, and returns whether it was.
bool PrintStoryJson(Invocation& call, const atdd::Folder& folder);

}  // namespace bottega::cli
