// Commands are data, so that the parser and the help come from one place.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/console.hpp"
#include "core/git/repository.hpp"
#include "core/host/context.hpp"
#include "core/node/session.hpp"

namespace bottega::cli {

inline constexpr int kExitDone = 0;
inline constexpr int kExitRefused = static_cast<int>(ErrorKind::kRefused);
inline constexpr int kExitStopped = static_cast<int>(ErrorKind::kStopped);
inline constexpr int kExitWaiting = 4;

enum class Arity { kFlag, kOne, kRequired, kMany, kRepeated };

/// What shell completion offers for a value. The placeholders FILE and DIR need no Offer.
enum class Offer { kNothing, kFiles, kTasks, kStories, kNodes, kSubjects };

/// A name without dashes is a positional argument.
struct Parameter {
  std::string name;
  Arity arity = Arity::kFlag;
  std::string placeholder;
  std::string help;
  Offer offer = Offer::kNothing;
  Strings choices;

  bool is_positional() const { return !name.starts_with('-'); }
};

/// What was given on the command line, by parameter name.
class Arguments {
 public:
  Arguments() = default;
  explicit Arguments(std::map<std::string, Strings> values) : values_(std::move(values)) {}

  bool Has(const std::string& name) const { return values_.contains(name); }
  /// Empty when it was not given.
  std::string Text(const std::string& name) const;
  Strings List(const std::string& name) const;
  /// Refuses anything but a whole number from 1 to `most`.
  std::optional<int> Count(const std::string& name, int most) const;
  /// Refuses anything but a number of 0 or more.
  std::optional<double> Amount(const std::string& name) const;

 private:
  std::map<std::string, Strings> values_;
};

enum class Access { kReads, kChanges };

/// One execution of a command. Everything is set up on first use, so `signal` needs no repository.
class Invocation {
 public:
  Invocation(std::string name, Arguments arguments, Console& console, Clock& clock,
             Access access = Access::kReads);
  /// Uses these paths and this working directory instead of the user's.
  void Relocate(const Paths& paths, const fs::path& directory);

  const std::string& name() const { return name_; }
  const Arguments& arguments() const { return arguments_; }
  Console& console() const { return console_; }
  Clock& clock() { return clock_; }

  Context& context();
  const git::Repository& repository();
  /// The session that the command's tasks share.
  Session& session();

 private:
  std::vector<PinFile> LocksInForce();

  std::string name_;
  Arguments arguments_;
  Console& console_;
  Clock& clock_;
  Access access_;
  fs::path directory_;
  std::optional<Paths> paths_;
  std::optional<Plugins> plugins_;
  std::optional<Context> context_;
  std::optional<git::Repository> repository_;
  std::optional<Session> session_;
};

struct Command {
  std::string name;  ///< "run", or with its group, "plugin list".
  std::string summary;
  std::string example;
  Access access = Access::kReads;  ///< An agent may not run a kChanges command.
  std::vector<Parameter> parameters;
  int (*run)(Invocation&) = nullptr;
  std::string heading;  ///< The heading under which `--help` lists the command or its group.
};

inline constexpr const char* kSummary =
    "Takes a request to a pull request, with the coding agents that you already have";

const std::vector<Command>& Commands();
/// Each group's name and summary.
const std::map<std::string, std::string>& Groups();

}  // namespace bottega::cli
