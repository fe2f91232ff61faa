// One function for each command. Each returns its exit code.
#pragma once

#include "cli/command.hpp"

namespace bottega::cli {

using Handler = int(Invocation& call);

Handler Show, Diff, Approve, RunWork, Resume, Rm, StopWork, LeaveNoteOn;
Handler Go, New, Plan, Pr, Sync, RunAll, Review, Rewind, Prove;
Handler Status, Log, Cost, Report, List, Pulls, Prune;
Handler AtddRun, AtddApprove, AtddRegenerate, AtddRetry, AtddStatus;
Handler CampaignAdd, CampaignGrill, CampaignInit, CampaignSetMode, CampaignStart, CampaignInitTask;
Handler CampaignAdopt, CampaignDiscover, CampaignRun, CampaignComplete, CampaignReject;
Handler CampaignUnpark, CampaignDrop, CampaignStatus, CampaignShow, CampaignManifest;
Handler Demo, Init, Doctor, Completions, Man;
Handler PluginList, PluginLock, PluginVerify, PluginCheck, PluginNew;
Handler SendSignal, RunGuard;

}  // namespace bottega::cli
