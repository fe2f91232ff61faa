#include "core/proof/suite/collector.hpp"

#include <fmt/core.h>

#include "core/config/template.hpp"
#include "core/system/glob.hpp"
#include "core/system/json_file.hpp"

namespace bottega::proof {
namespace {

constexpr std::size_t kLongestOutputLine = 65536;
constexpr std::string_view kInResults = "{{results}}/";

std::string UsersOptions(const Runner& runner, const std::string& variable) {
  if (const auto value = GetVariable(variable)) return *value;
  const fs::path settings =
      GetVariable("XDG_CONFIG_HOME").value_or(GetVariable("HOME").value_or("") + "/.config");
  if (runner.defaults_in.empty() || !fs::exists(settings / runner.defaults_in)) return {};
  for (const std::string& line : Split(ReadText(settings / runner.defaults_in), '\n')) {
    if (line.starts_with(variable + "=")) return line.substr(variable.size() + 1);
  }
  return {};
}

void AppendUnnamed(results::Report& to, const results::Report& from) {
  std::set<std::string> named;
  for (const results::Test& test : to.tests()) named.insert(test.name);
  for (const results::Test& test : from.tests()) {
    const results::Group& group = from.GroupOf(test);
    if (!named.contains(group.name + "." + test.name))
      to.Add(group, test.name, test.outcome, test.was_retried);
  }
}

}  // namespace

Collector::Collector(const Paths& paths, const Settings& settings, const Masker& masker,
                     git::Git checkout, fs::path results_dir)
    : masker_(masker),
      checkout_(std::move(checkout)),
      results_dir_(std::move(results_dir)),
      hooks_(paths.hooks()),
      lines_([this](std::string_view line) { TakeLine(line); }, kLongestOutputLine) {
  if (settings.test_report.empty()) {
    runners_ = ReadSettings<std::vector<Runner>>(paths.profiles / "runners.json");
    KeepRunnersInUse();
  } else {
    runners_ = {{.files = {(fs::path(settings.folder) / settings.test_report).lexically_normal()}}};
  }
  for (const Runner& runner : runners_) {
    for (const fs::path& file : FilesOf(runner)) fs::remove(file);
    if (runner.files.empty() && runner.format != results::Format::kFile)
      readers_.push_back(results::OutputReader(runner.format));
  }
}

void Collector::KeepRunnersInUse() {
  Strings list{"ls-files", "-z", "--"};
  for (const Runner& runner : runners_) {
    for (const std::string& name : runner.when) list.push_back(":(glob)**/" + name);
  }
  Strings names;
  for (const fs::path path : Split(checkout_.Run(list), '\0')) names.push_back(path.filename());
  std::erase_if(runners_, [&](const Runner& runner) {
    return !runner.when.empty() && std::ranges::find_first_of(names, runner.when) == names.end();
  });
}

void Collector::Attach(ShellCommand& command, bool asks) {
  if (!readers_.empty())
    command.on_output = [this](std::string_view bytes) { lines_.Write(bytes); };
  if (!asks) return;
  command.writable.push_back(results_dir_);
  const auto filled = [&](const std::string& text) {
    return Template(text, "runners.json").Fill({{"results", results_dir_}, {"hooks", hooks_}});
  };
  for (const Runner& runner : runners_) {
    for (const auto& [name, value] : runner.variables) command.variables[name] = filled(value);
    // The user's own options come last, and so win.
    for (const auto& [name, value] : runner.options)
      command.variables[name] = Trim(filled(value) + " " + UsersOptions(runner, name));
  }
}

void Collector::Expect(ShellCommand&, const results::Report&) {}

void Collector::TakeLine(std::string_view line) {
  const std::string plain = Neutral(
      line.find_first_of("\x1b\r") == std::string::npos ? std::string(line) : Printable(line));
  try {
    for (const auto& reader : readers_) reader->Take(plain);
  } catch (const results::Damaged& damaged) {
    damage_ = damaged.what();
  }
}

results::Report Collector::Finish() {
  lines_.Finish();
  if (!damage_.empty()) throw results::Damaged(damage_);
  results::Report report;
  for (const auto& reader : readers_) report.Append(reader->Finish());
  for (const Runner& runner : runners_) {
    results::Report own;
    for (const fs::path& file : FilesOf(runner)) own.Append(ReadReport(file, runner.format));
    if (runner.yields && !own.empty()) {
      AppendUnnamed(report, own);
    } else {
      report.Append(std::move(own));
    }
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
