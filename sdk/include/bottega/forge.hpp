// Payloads of bottega.forge/1. Each request names its method and the type of its reply.
#pragma once

#include <bottega/common.hpp>

namespace bottega::sdk {

/// One repository on a forge, as a git remote names it.
struct Remote {
  std::string url;      ///< Without credentials.
  std::string host;     ///< With SSH aliases resolved. Empty for a path.
  std::string path;     ///< "owner/name" on a host.
  std::string git_dir;  ///< The common git directory of the user's clone.
};
BOOST_DESCRIBE_STRUCT(Remote, (), (url, host, path, git_dir))

BOOST_DEFINE_ENUM_CLASS(PullState, kOpen, kMerged, kClosed)

struct Pull {
  std::int64_t number = 0;
  std::string url;
  std::string title;
  std::string body;
  std::string head;
  std::string base;
  bool draft = false;
  PullState state = PullState::kOpen;
  std::string head_commit;
};
BOOST_DESCRIBE_STRUCT(Pull, (), (number, url, title, body, head, base, draft, state, head_commit))

struct Pulls {
  std::vector<Pull> pulls;
};
BOOST_DESCRIBE_STRUCT(Pulls, (), (pulls))

struct ForgeInfo {
  std::string account;  ///< Who is signed in.
};
BOOST_DESCRIBE_STRUCT(ForgeInfo, (), (account))

/// Checks that the forge can be reached and used.
struct DescribeForge {
  static constexpr const char* kMethod = "describe_forge";
  using Reply = ForgeInfo;
  Remote repository;
};
BOOST_DESCRIBE_STRUCT(DescribeForge, (), (repository))

/// The pull requests from one branch, in any state, newest first.
struct FindPulls {
  static constexpr const char* kMethod = "find_pulls";
  using Reply = Pulls;
  Remote repository;
  Remote head_repository;
  std::string head;
};
BOOST_DESCRIBE_STRUCT(FindPulls, (), (repository, head_repository, head))

struct GetPull {
  static constexpr const char* kMethod = "get_pull";
  using Reply = Pull;
  Remote repository;
  std::int64_t number = 0;
};
BOOST_DESCRIBE_STRUCT(GetPull, (), (repository, number))

/// BOTTEGA_CONFLICT when one is already open from that head to that base.
struct OpenPull {
  static constexpr const char* kMethod = "open_pull";
  using Reply = Pull;
  Remote repository;
  Remote head_repository;
  std::string head;
  std::string base;
  std::string title;
  std::string body;
  bool draft = false;
};
BOOST_DESCRIBE_STRUCT(OpenPull, (), (repository, head_repository, head, base, title, body, draft))

/// A null field stays as it is.
struct EditPull {
  static constexpr const char* kMethod = "edit_pull";
  using Reply = Pull;
  Remote repository;
  std::int64_t number = 0;
  std::optional<std::string> title;
  std::optional<std::string> body;
};
BOOST_DESCRIBE_STRUCT(EditPull, (), (repository, number, title, body))

}  // namespace bottega::sdk
