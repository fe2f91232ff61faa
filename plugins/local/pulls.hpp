#pragma once

#include "common/lock.hpp"
#include "git.hpp"
#include "pull_store.hpp"

namespace bottega::local {

/// A clone's pull requests, for the length of one call. Each method first brings what it reads up
/// to date with the remote.
///
/// Calls that change pull requests from one branch take turns, as do merges into one branch. Those
/// that read take no lock, and save what they learn only if the row has not changed meanwhile.
class Pulls {
 public:
  Pulls(const sdk::Host& host, const sdk::Remote& repository);

  sdk::Pulls Find(const sdk::FindPulls& request);
  sdk::Pull Get(std::int64_t number);
  sdk::Pull Open(const sdk::OpenPull& request);
  sdk::Pull Edit(const sdk::EditPull& request);
  sdk::Pull Merge(const sdk::MergePull& request);

 private:
  /// A commit is empty when its branch is gone.
  struct Tips {
    std::string head;
    std::string base;
  };

  common::Lock LockHead(const std::string& head) const;
  common::Lock LockBase(const std::string& base) const;

  const std::string& HeadUrl(const StoredPull& pull) const;
  sdk::Pull Shown(const StoredPull& pull) const;
  std::vector<StoredPull> From(const std::string& head_url, const std::string& head);
  StoredPull Current(std::int64_t number);

  Tips TipsOf(const StoredPull& pull) const;
  void Obtain(const StoredPull& pull, const Tips& tips);
  void Refresh(StoredPull& pull);
  StoredPull Advanced(StoredPull pull, const Tips& tips);
  StoredPull Edited(const StoredPull& before, const sdk::EditPull& request);
  void LookForLanding(StoredPull& pull, const Tips& tips);
  /// For one that is opened, opened again or given another base.
  void Start(StoredPull& pull);
  sdk::RunResult PushLanding(const StoredPull& pull) const;

  sdk::Host host_;
  sdk::Remote remote_;
  Database database_;
  std::string lock_file_;
  Git git_;
};

}  // namespace bottega::local
