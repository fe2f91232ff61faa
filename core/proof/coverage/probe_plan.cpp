#include "core/proof/coverage/probe_plan.hpp"

#include <fmt/core.h>

#include "core/git/commits.hpp"
#include "core/system/hash.hpp"

namespace bottega::proof {
namespace {

constexpr std::size_t kMostControlFiles = 6;
constexpr std::size_t kMostControlsInFile = 24;

/// A statement that runs when the file is loaded or, if it has none, the first of some functions.
std::vector<std::size_t> ControlsIn(const source::Outline& outline) {
  for (std::size_t index = 0; const source::Statement& statement : outline.statements) {
    if (!statement.function && statement.depth == 0 && statement.takes_probe() &&
        statement.exemption == source::Exemption::kNone)
      return {index};
    ++index;
  }
  std::set<std::size_t> entries;
  for (const source::Function& function : outline.functions) {
    if (function.first_statement < function.end_statement &&
        outline.statements[function.first_statement].takes_probe())
      entries.insert(function.first_statement);
  }
  // `main` and inline tests usually stand last.
  std::vector<std::size_t> last(entries.rbegin(), entries.rend());
  last.resize(std::min(last.size(), kMostControlsInFile));
  return last;
}

std::size_t SharedStartOf(const std::string& one, const std::string& other) {
  return static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
}

/// The files of a family of languages that a test run most likely loads: its tests or, if it has
/// none, other code. Changed files come first, and then those near `file`.
Strings ControlFilesFor(const CodeFile& file, const Strings& tree, const Kinds& kinds,
                        const WorkFiles& files) {
  Strings tests;
  Strings code;
  for (const std::string& path : tree) {
    const source::Language* language = source::LanguageOf(path);
    if (language == nullptr || language->family() != file.language->family()) continue;
    (IsNamedLikeTest(path) ? tests : code).push_back(path);
  }
  const bool has_tests = !tests.empty();
  Strings paths = has_tests ? std::move(tests) : std::move(code);
  const Strings changed = files.PathsWhere(&WorkFile::changes_tests);
  const std::set<std::string> is_changed(changed.begin(), changed.end());
  std::ranges::sort(paths, std::greater{}, [&](const std::string& path) {
    return std::tuple(is_changed.contains(path), SharedStartOf(path, file.path),
                      std::string_view(path));
  });
  Strings chosen;
  for (const std::string& path : paths) {
    if (chosen.size() == kMostControlFiles) break;
    if ((has_tests || !kinds.Steers(path)) && !IsGeneratedOrVendored(path)) chosen.push_back(path);
  }
  return chosen;
}

}  // namespace

ProbePlan::ProbePlan(const FloorInput& input, const WorkFiles& files, const ChangedCode& code)
    : identity_(input.tree), next_probe_(code.next_probe) {
  std::map<std::string, const CodeFile*> families;
  for (const CodeFile& file : code.files) {
    ProbedFile& probed = probed_.emplace_back(ProbedFile{&file});
    for (const ChangedStatement& one : file.changed)
      probed.probes.push_back({one.index, one.probe});
    AddControls(probed);
    families.emplace(file.language->family(), &file);
  }
  const Kinds kinds(input.settings, input.test_folders);
  const Strings tree = Split(input.git().Run({"ls-tree", "-r", "-z", "--full-tree",
                                              "--format=%(objectmode) %(path)", input.tree}),
                             '\0');
  Strings paths;
  for (const std::string& entry : tree) {
    if (entry.starts_with("100")) paths.push_back(entry.substr(entry.find(' ') + 1));
  }
  for (const auto& [family, file] : families)
    AddOtherFiles(input, ControlFilesFor(*file, paths, kinds, files));
  for (const auto& [file, probes] : probed_) {
    identity_ += "\n" + file->path;
    for (const source::Probe& probe : probes) identity_ += fmt::format(" {}", probe.statement);
  }
  identity_ = Sha256(identity_);
}

void ProbePlan::AddControls(ProbedFile& probed) {
  for (const std::size_t index : ControlsIn(probed.file->outline)) {
    if (std::ranges::count(probed.probes, index, &source::Probe::statement) == 0)
      probed.probes.push_back({index, next_probe_++});
  }
}

void ProbePlan::AddOtherFiles(const FloorInput& input, const Strings& paths) {
  for (const std::string& path : paths) {
    const auto is_it = [&](const ProbedFile& probed) { return probed.file->path == path; };
    if (std::ranges::any_of(probed_, is_it)) continue;
    source::SourceFile file{path, source::LanguageOf(path),
                            git::FileIn(input.git(), input.tree, path).value_or("")};
    auto outline = source::OutlineOf(*file.language, file.text);
    if (!outline || ControlsIn(*outline).empty()) continue;
    file.outline = std::move(*outline);
    AddControls(probed_.emplace_back(ProbedFile{&others_.emplace_back(std::move(file))}));
  }
}

Instrumentation ProbePlan::ToInstrumentation() const {
  return {identity_, [this](const fs::path& folder) {
            std::map<std::string, std::string> texts;
            for (const auto& [file, probes] : probed_)
              texts[file->path] = source::WithProbes(*file, probes, folder);
            return texts;
          }};
}

bool ProbePlan::ProbedFile::RecordedIn(const SuiteRun& run) const {
  return std::ranges::any_of(probes,
                             [&](const auto& probe) { return run.ran_probe(probe.number); });
}

bool ProbePlan::RecordedIn(const SuiteRun& run, const CodeFile& file) const {
  return std::ranges::find(probed_, &file, &ProbedFile::file)->RecordedIn(run);
}

bool ProbePlan::RecordedInFamilyOf(const SuiteRun& run, const CodeFile& file) const {
  return std::ranges::any_of(probed_, [&](const ProbedFile& probed) {
    return probed.RecordedIn(run) && probed.file->language->family() == file.language->family();
  });
}

}  // namespace bottega::proof
