#include "core/proof/suite/collector.hpp"

#include <fmt/core.h>

#include "core/config/template.hpp"
#include "core/proof/files/words.hpp"
#include "core/results/overlap.hpp"
#include "core/system/glob.hpp"
#include "core/system/json_file.hpp"

namespace bottega::proof {
namespace {

using results::Hearing;

constexpr std::size_t kLongestOutputLine = 65536;
constexpr std::string_view kInResults = "{{results}}/";

}  // namespace

Collector::Collector(const Paths& paths, const Settings& settings, const Masker& masker,
                     git::Git checkout, fs::path results_dir)
    : masker_(masker),
      checkout_(std::move(checkout)),
      results_dir_(std::move(results_dir)),
      hooks_(paths.hooks()),
      lines_([this](std::string_view line) { TakeLine(line); }, kLongestOutputLine) {
  runners_ = ReadSettings<std::vector<Runner>>(paths.profiles / "runners.json");
  if (settings.test_report.empty()) {
    KeepRunnersInUse();
  } else {
    std::erase_if(runners_, [](const Runner& runner) { return !runner.guards; });
    const fs::path glob = fs::path(settings.folder) / settings.test_report;
    runners_.push_back({.files = {glob.lexically_normal()}});
  }
  for (const Runner& runner : runners_) {
    for (const fs::path& file : FilesOf(runner)) fs::remove(file);
    const bool is_printed = runner.files.empty() && runner.format != results::Format::kFile;
    readers_.push_back(is_printed ? results::OutputReader(runner.format) : nullptr);
  }
}

void Collector::KeepRunnersInUse() {
  Strings list{"ls-files", "-z", "--"};
  for (const Runner& runner : runners_) {
    for (const std::string& name : runner.when) list.push_back(":(glob)**/" + name);
  }
  const Strings paths = Split(checkout_.Run(list), '\0');
  std::erase_if(runners_, [&](const Runner& runner) {
    const auto marks_it = [&](const std::string& path) { return FitsAnyGlob(runner.when, path); };
    return !runner.when.empty() && std::ranges::none_of(paths, marks_it);
  });
}

void Collector::Attach(ShellCommand& command, bool asks) {
  command.on_output = [this](std::string_view bytes) { lines_.Write(bytes); };
  command.writable.push_back(results_dir_);
  for (const Runner& runner : runners_) {
    if (!asks && !runner.guards) continue;
    for (const auto& [name, value] : runner.variables) command.variables[name] = Filled(value);
    for (const auto& [name, value] : runner.options) command.additions[name] = Filled(value);
  }
}

void Collector::Expect(ShellCommand& command, const results::Report& failures) {
  const fs::path list = results_dir_ / "expected";
  WriteFile(list, ListOfExpected(failures));
  command.variables["BOTTEGA_EXPECTED"] = list;
  const Environment environment = CurrentEnvironment();
  Strings wrappers;
  for (const Runner& runner : runners_) {
    const Expecting& expects = runner.expects;
    SetAll(command.additions, expects.options);
    std::ranges::copy(expects.crashes, std::back_inserter(crashes_));
    // A wrapper for a program that is not installed would make it seem to be.
    if (!expects.wraps.empty() && FindProgram(expects.wraps, environment))
      wrappers.push_back(hooks_ / "expect" / expects.wraps);
    if (expects.filter.empty() || environment.contains(expects.filter)) continue;
    if (const auto filter = FilterAgainst(failures)) command.variables[expects.filter] = *filter;
  }
  if (!wrappers.empty()) command.additions["PATH"] = Join(wrappers, ":");
}

void Collector::Select(ShellCommand& command, const Selection& selection) {
  const fs::path list = results_dir_ / "selected";
  WriteFile(list, Join(selection.files, "\n"));
  command.variables["BOTTEGA_SELECTED"] = list;
  const std::optional<std::string> names = PatternFor(selection.tests);
  for (const Runner& runner : runners_) {
    SetAll(command.variables, runner.selects.variables);
    for (const auto& [name, text] : runner.selects.options) {
      const Template option(text, "runners.json");
      if (names || !option.Uses("names"))
        command.additions[name] += " " + option.Fill({{"names", names.value_or("")}});
    }
  }
}

std::string Collector::Filled(const std::string& text) const {
  return Template(text, "runners.json").Fill({{"results", results_dir_}, {"hooks", hooks_}});
}

void Collector::TakeLine(std::string_view line) {
  const std::string plain = Neutral(
      line.find_first_of("\x1b\r") == std::string::npos ? std::string(line) : Printable(line));
  for (const std::string& crash : crashes_) {
    if (Contains(plain, crash)) damage_ = "is cut short: " + crash;
  }
  try {
    for (std::size_t index = 0; index < runners_.size(); ++index) {
      if (readers_[index]) readers_[index]->Take(plain);
      if (StartsWithAny(plain, runners_[index].no_tests))
        hearing_ = std::max(hearing_, Hearing::kAll);
    }
  } catch (const results::Damaged& damaged) {
    damage_ = damaged.what();
  }
}

results::Report Collector::Finish() {
  lines_.Finish();
  if (!damage_.empty()) throw results::Damaged(damage_);
  results::Report report;
  for (std::size_t index = 0; index < runners_.size(); ++index) {
    const Runner& runner = runners_[index];
    results::Report own = ReportOf(index);
    if (own.empty() || (runner.only_alone && !report.empty())) continue;
    if (runner.format == results::Format::kTap) own = results::WithoutEchoes(own, report);
    if (runner.yields) own = results::WithoutThoseNamedIn(own, report);
    report.Append(std::move(own));
  }
  has_heard_runner_ = !report.empty() || hearing_ == Hearing::kAll;
  return report;
}

results::Report Collector::ReportOf(std::size_t runner) {
  results::Report report;
  if (const auto& reader = readers_[runner]) {
    report = reader->Finish();
    hearing_ = std::max(hearing_, reader->hearing());
  }
  for (const fs::path& file : FilesOf(runners_[runner])) {
    report.Append(ReadReport(file, runners_[runner].format));
    if (!runners_[runner].yields) hearing_ = std::max(hearing_, Hearing::kAll);
  }
  return report;
}

std::vector<fs::path> Collector::FilesOf(const Runner& runner) const {
  std::vector<fs::path> files;
  for (const std::string& glob : runner.files) {
    if (glob.starts_with(kInResults)) {
      for (const fs::path& file : fs::recursive_directory_iterator(results_dir_)) {
        if (FitsGlob("/" + glob.substr(kInResults.size()),
                     file.lexically_relative(results_dir_).string()))
          files.push_back(file);
      }
      continue;
    }
    // Never a tracked one: a report is something that the run makes.
    const std::string listed =
        checkout_.Run({"ls-files", "-z", "--others", "--", ":(glob)" + glob});
    for (const std::string& file : Split(listed, '\0'))
      files.push_back(checkout_.directory() / file);
  }
  std::erase_if(files, [](const fs::path& file) { return !fs::is_regular_file(file); });
  std::ranges::sort(files);
  return files;
}

results::Report Collector::ReadReport(const fs::path& file, results::Format format) const {
  if (fs::file_size(file) > results::kMostReportBytes)
    throw results::Damaged(fmt::format("is over {} MiB", results::kMostReportBytes / kMebibyte));
  return results::Read(format, Neutral(ReadBytes(file)));
}

std::string Collector::Neutral(std::string text) const {
  const std::string top = checkout_.directory().string() + "/";
  if (Contains(text, top)) text = ReplaceAll(text, top, "");
  if (!masker_.empty()) text = masker_.Mask(text);
  return text;
}

}  // namespace bottega::proof
