// One function for each command. Each gives its exit code.
#pragma once

#include "cli/command.hpp"

namespace bottega::cli {

int Go(Invocation& call);
int Demo(Invocation& call);

int New(Invocation& call);
int Plan(Invocation& call);
int Approve(Invocation& call);
int RunTask(Invocation& call);
int Resume(Invocation& call);
int Pr(Invocation& call);
int Sync(Invocation& call);
int RunAll(Invocation& call);
int Review(Invocation& call);

int StopWork(Invocation& call);
int LeaveNoteOn(Invocation& call);

int Status(Invocation& call);
int Log(Invocation& call);
int Cost(Invocation& call);
int Report(Invocation& call);

int List(Invocation& call);
int Show(Invocation& call);
int Diff(Invocation& call);
int Pulls(Invocation& call);

int Rewind(Invocation& call);
int Rm(Invocation& call);
int Prune(Invocation& call);

int AtddRun(Invocation& call);
int AtddApprove(Invocation& call);
int AtddRegenerate(Invocation& call);
int AtddRetry(Invocation& call);
int AtddStatus(Invocation& call);

int CampaignAdd(Invocation& call);
int CampaignGrill(Invocation& call);
int CampaignInit(Invocation& call);
int CampaignSetMode(Invocation& call);
int CampaignStart(Invocation& call);
int CampaignInitTask(Invocation& call);
int CampaignAdopt(Invocation& call);
int CampaignDiscover(Invocation& call);
int CampaignRun(Invocation& call);
int CampaignComplete(Invocation& call);
int CampaignReject(Invocation& call);
int CampaignUnpark(Invocation& call);
int CampaignDrop(Invocation& call);
int CampaignStatus(Invocation& call);
int CampaignShow(Invocation& call);
int CampaignManifest(Invocation& call);

int Init(Invocation& call);
int Doctor(Invocation& call);
int Prove(Invocation& call);
int Completions(Invocation& call);
int Man(Invocation& call);

int PluginList(Invocation& call);
int PluginLock(Invocation& call);
int PluginVerify(Invocation& call);
int PluginCheck(Invocation& call);
int PluginNew(Invocation& call);

int SendSignal(Invocation& call);
int RunGuard(Invocation& call);

}  // namespace bottega::cli
