#include "core/config/edited_files.hpp"

#include "core/config/settings.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

/// Makes in `base` each change that led from `original` to `edited`.
void ApplyEdits(json::value& base, const json::value& original, const json::value& edited) {
  if (edited == original) return;
  if (!base.is_object() || !original.is_object() || !edited.is_object()) {
    base = edited;
    return;
  }
  for (const auto& [key, value] : original.get_object()) {
    if (!edited.get_object().contains(key)) base.get_object().erase(key);
  }
  const json::value absent = json::object();
  for (const auto& [key, value] : edited.get_object()) {
    const json::value* before = original.get_object().if_contains(key);
    if (before != nullptr && *before == value) continue;
    ApplyEdits(base.get_object()[key], before != nullptr ? *before : absent, value);
  }
}

json::value SettingsOrNone(const ProjectFiles& files, const fs::path& file) {
  return files.HasFile(file) ? ParseJson(files.Read(file), files.Describe(file)) : json::object();
}

}  // namespace

bool EditedFiles::IsEdited(const fs::path& file) const {
  if (!edited_.HasFile(file) || !counts_(file)) return false;
  return !original_.HasFile(file) || original_.TextOf(file) != edited_.TextOf(file);
}

std::string EditedFiles::Read(const fs::path& file) const {
  if (!IsEdited(file)) return base_.Read(file);
  const bool needs_merge = file.filename() == kSettingsFile && base_.HasFile(file) &&
                           base_.TextOf(file) != original_.TextOf(file);
  return needs_merge ? MergedSettings(file) : edited_.Read(file);
}

std::string EditedFiles::MergedSettings(const fs::path& file) const {
  try {
    json::value merged = SettingsOrNone(base_, file);
    ApplyEdits(merged, SettingsOrNone(original_, file), SettingsOrNone(edited_, file));
    return json::serialize(merged);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kRefused) throw;
    // The edit may be the correction of a broken file. If it is broken itself, its reader says so.
    return edited_.Read(file);
  }
}

std::string EditedFiles::Describe(const fs::path& file) const {
  return (IsEdited(file) ? edited_ : base_).Describe(file);
}

ProjectFiles::Names EditedFiles::List(const fs::path& folder) const {
  Names names = base_.NamesIn(folder);
  for (const std::string& name : edited_.NamesIn(folder)) {
    if (names.contains(name)) continue;
    const bool is_new = !original_.NamesIn(folder).contains(name);
    if (is_new ? counts_(folder / name) : IsEdited(folder / name)) names.insert(name);
  }
  return names;
}

}  // namespace bottega
