// Git's answers about its own settings, which a long command asks for again and again.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega::git {

/// An answer is kept while no file of settings changes. Several threads may use it at once.
class SettingsMemo {
 public:
  using Reply = std::optional<std::string>;

  explicit SettingsMemo(fs::path common_dir) : common_dir_(std::move(common_dir)) {}

  Reply Recall(const Strings& question, const std::function<Reply()>& ask);

 private:
  fs::path common_dir_;
  std::mutex mutex_;
  std::string settings_;  ///< The text of all those files.
  std::map<Strings, Reply> replies_;
};

}  // namespace bottega::git
