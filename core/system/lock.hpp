// Locks are the kernel's, on open files, so they end with their holders and never go stale.
// Lock files are never unlinked: a waiter could lock the old inode and a newcomer a new one.
#pragma once

#include <optional>

#include "core/system/files.hpp"
#include "core/system/reporter.hpp"

namespace bottega {

/// For a short critical section. Blocks until the lock is free, and cannot be interrupted.
class FileLock {
 public:
  explicit FileLock(const fs::path& path);

 private:
  Descriptor file_;
};

enum class Sharing { kShared, kExclusive };

/// A lock whose wait may be long, and so is abandoned when bottega is interrupted.
class PatientLock {
 public:
  /// Each `number` of one file is a lock of its own.
  PatientLock(const fs::path& path, std::uint32_t number, Sharing sharing = Sharing::kExclusive);
  PatientLock(const PatientLock&) = delete;
  PatientLock& operator=(const PatientLock&) = delete;
  ~PatientLock();

 private:
  Descriptor file_;
  std::uint32_t number_;
};

/// Sleeps before another try for a lock. Throws when interrupted.
void AwaitNextTry();

/// The right to work on one node. It has two halves: the owner's, which only this process holds,
/// and the keepers', which each keeper inherits. So a live owner is refused at once, while a dead
/// one's agents are waited for.
class NodeLock {
 public:
  /// Nothing when a running bottega holds the lock.
  static std::optional<NodeLock> Acquire(const fs::path& path, Reporter& reporter);
  /// Tests the lock without taking it.
  static bool IsHeld(const fs::path& path);

  NodeLock(NodeLock&&) = default;
  /// Releases the lock that was held.
  NodeLock& operator=(NodeLock&& other) noexcept;
  ~NodeLock();

  int keepers_half() const { return keepers_.get(); }

 private:
  NodeLock(Descriptor owner, Descriptor keepers);

  Descriptor owner_;
  Descriptor keepers_;
};

}  // namespace bottega
