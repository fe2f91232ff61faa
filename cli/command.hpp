// Commands are data, so that the parser and the help come from one place.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/console.hpp"
#include "core/git/repository.hpp"
#include "core/host/context.hpp"
#include "core/node/run.hpp"

namespace bottega::cli {

inline constexpr int kExitDone = 0;
inline constexpr int kExitRefused = static_cast<int>(ErrorKind::kRefused);
inline constexpr int kExitStopped = static_cast<int>(ErrorKind::kStopped);
inline constexpr int kExitWaiting = 4;

enum class Arity { kFlag, kOne, kRequired, kMany, kRepeated };

/// What a shell is offered for a value. A FILE or a DIR needs no word here.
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

/// One run of one command. What it needs is set up on first use, so `signal` needs nothing.
class Invocation {
 public:
  Invocation(std::string name, Arguments arguments, Console& console, Clock& clock,
             Access access = Access::kReads);
  /// Works somewhere else than the user's own directories.
  void Relocate(const Paths& paths, const fs::path& directory);

  const std::string& name() const { return name_; }
  const Arguments& arguments() const { return arguments_; }
  Console& console() const { return console_; }
  Clock& clock() { return clock_; }

  Context& context();
  const git::Repository& repository();
  /// For its tasks. Only the first call's `policy` counts.
  Run& run(const Policy& policy = {}) {
    return run_ ? *run_ : run_.emplace(context(), repository(), policy);
  }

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
  std::optional<Run> run_;
};

struct Command {
  std::string name;  ///< "run", or with its group, "plugin list".
  std::string summary;
  std::string example;
  Access access = Access::kReads;  ///< An agent may not run one that changes something.
  std::vector<Parameter> parameters;
  int (*run)(Invocation&) = nullptr;
  std::string heading;  ///< Under which `--help` lists it, or its group.
};

inline constexpr const char* kSummary =
    "Takes a request to a pull request, with the coding agents that you already have";

const std::vector<Command>& Commands();
/// Each group's name and summary.
const std::map<std::string, std::string>& Groups();

}  // namespace bottega::cli
