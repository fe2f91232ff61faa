#pragma once

#include <vector>

#include "core/system/files.hpp"

namespace bottega {

const char* Version();

/// The data that ships with this bottega. Finding it needs no HOME.
fs::path ProfilesDirectory();
fs::path GrammarsDirectory();

struct Paths {
  fs::path program;   ///< This bottega.
  fs::path profiles;  ///< The data that ships with it.
  fs::path config;
  fs::path data;
  std::vector<fs::path> plugins;  ///< In the order that they are searched.

  static Paths FromEnvironment();

  fs::path prefix() const { return program.parent_path().parent_path(); }
  /// What the programs that bottega starts are made to load.
  fs::path hooks() const { return profiles / "hooks"; }
  fs::path config_file() const { return config / "config.json"; }
  fs::path secrets_file() const { return config / "secrets.env"; }
};

}  // namespace bottega
