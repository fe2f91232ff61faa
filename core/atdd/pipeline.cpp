#include "core/atdd/pipeline.hpp"

#include <fmt/core.h>

#include "core/system/json_file.hpp"

namespace bottega::atdd {
namespace {

constexpr const char* kSlugVariable = "{us_slug}";

/// The folder without a leading "./" or a trailing "/". Empty for the root.
std::string Tidied(const std::string& folder) {
  const std::string tidy =
      (fs::path(ReplaceAll(folder, "\\", "/")) / "").lexically_normal().parent_path();
  return tidy == "." ? "" : tidy;
}

void CheckPipeline(const Pipeline& pipeline, const fs::path& file) {
  if (pipeline.auto_merge) CheckMergeRules(*pipeline.auto_merge, file);
  if (!Contains(pipeline.integration_branch_pattern, kSlugVariable)) {
    throw WrongValueError(
        file, fmt::format("\"integration_branch_pattern\" must hold {}", kSlugVariable));
  }
  const fs::path specs = Tidied(pipeline.paths.specs);
  if (specs.is_absolute() || Has(specs, fs::path("..")) || Has(specs, fs::path(".git"))) {
    throw WrongValueError(file, "\"paths.specs\" must be a folder inside the repository");
  }
}

}  // namespace

std::string Pipeline::SpecFolderOf(const std::string& slug) const {
  return fs::path(Tidied(paths.specs)) / slug;
}

std::string Pipeline::IntegrationBranchOf(const std::string& slug) const {
  return ReplaceAll(integration_branch_pattern, kSlugVariable, slug);
}

Strings Pipeline::TestFolders() const {
  Strings folders;
  for (const auto& [level, folder] : paths.tests) {
    if (!Tidied(folder).empty()) folders.push_back(Tidied(folder));
  }
  return folders;
}

Pipeline LoadPipeline(const fs::path& checkout) {
  const fs::path file = checkout / ".atdd-pipeline.json";
  if (!fs::exists(file)) return {};
  const json::value value = ParseFile(file);
  const json::value* version =
      value.is_object() ? value.get_object().if_contains("version") : nullptr;
  if (version != nullptr && version->is_int64()) {
    RequireKnownVersion(json::object{{kVersionKey, *version}}, Pipeline().version, file);
  }
  auto pipeline = SettingsFrom<Pipeline>(value, file);
  CheckPipeline(pipeline, file);
  return pipeline;
}

}  // namespace bottega::atdd
