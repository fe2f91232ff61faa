// The shared verbs, implemented for tasks, stories and campaign nodes. Each returns its exit code.
#pragma once

#include "cli/command.hpp"
#include "core/overview/named_work.hpp"

namespace bottega::cli {

using WorkVerb = int(Invocation& call, const overview::NamedWork& work);

WorkVerb ShowTask, ApproveTask, RunTask, ResumeTask, RemoveTask;
WorkVerb ShowStory, ApproveStory, RunStory, ResumeStory, RemoveStory;
WorkVerb ShowNode, ApproveNode, RunNode, ResumeNode, RemoveNode;

}  // namespace bottega::cli
