#include "core/proof/floors/loosened.hpp"

#include <fmt/core.h>

#include "core/proof/files/changed_sources.hpp"
#include "core/proof/files/kind_table.hpp"
#include "core/proof/findings.hpp"
#include "core/proof/loosened/comparison.hpp"
#include "core/proof/loosened/workflows.hpp"
#include "core/system/glob.hpp"

namespace bottega::proof {
namespace {

std::vector<MarkedFile> MarkedFilesOf(const ChangedSources& sources) {
  std::vector<MarkedFile> marked;
  for (const auto& [file, language, text] : sources.read) {
    if (IsGeneratedOrVendored(file->path, text)) continue;
    const bool is_test = file->kind == Kind::kTest;
    marked.push_back({file->path, MarksIn(*language, text.before, is_test),
                      MarksIn(*language, text.after, is_test)});
  }
  return marked;
}

std::map<std::string, Versions> WorkflowsAmong(const git::Git& git, const WorkFiles& files) {
  std::map<std::string, Versions> workflows;
  for (const WorkFile& file : files.all()) {
    if (FitsAnyGlob(Table().workflows.files, file.path))
      workflows[file.path] = {git::BytesOf(git, file.before), git::BytesOf(git, file.after)};
  }
  return workflows;
}

void RemarkOnFiles(const WorkFiles& files, Notices& notices) {
  for (const WorkFile& file : files.all()) {
    if (file.is_new() && FitsAnyGlob(Table().golden_files, file.path)) {
      notices.AddRemark(
          {file.path, 0,
           "this new file of expected output may only record what the code does now"});
    }
    if (FitsAnyGlob(Table().linter_settings, file.path))
      notices.AddRemark({file.path, 0, "the settings of a linter or a type checker change"});
  }
}

}  // namespace

Proof CheckLoosened(const FloorInput& input) {
  const WorkFiles files(input);
  const ChangedSources sources = ReadChangedSources(input, files);
  const std::map<std::string, Versions> workflows = WorkflowsAmong(input.git(), files);
  Loosenings found = FindLoosenings(MarkedFilesOf(sources));
  std::ranges::copy(FindLoosenedSteps(workflows), std::back_inserter(found.findings));

  Notices notices(kLoosened);
  for (const auto& [path, line, detail] : found.findings) {
    notices.Add(path, line == 0 ? detail : fmt::format("line {}: {}", line, detail),
                files.Find(path)->after.id);
  }
  for (Remark& remark : found.remarks) notices.AddRemark(std::move(remark));
  RemarkOnFiles(files, notices);
  if (sources.read.empty() && workflows.empty())
    return notices.ConcludeNeutral(
        "the change has no test, code or workflow that bottega can read");
  return notices.Conclude("no assertion is weakened, and no test is switched off");
}

}  // namespace bottega::proof
