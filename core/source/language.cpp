#include "core/source/language.hpp"

#include "core/config/paths.hpp"
#include "core/system/glob.hpp"
#include "core/system/json_file.hpp"

namespace bottega::source {
namespace {

constexpr const char* kLanguageFile = "language.json";

Language ReadLanguage(const fs::path& own_folder) {
  std::vector<fs::path> folders;
  json::object settings;
  for (fs::path folder = own_folder; !folder.empty() && !Has(folders, folder);) {
    folders.push_back(folder);
    const json::value written = ParseFile(folder / kLanguageFile);
    for (const auto& [key, value] : written.as_object()) settings.emplace(key, value);
    const json::value* like = written.as_object().if_contains("like");
    folder = like == nullptr ? fs::path() : folder.parent_path() / like->as_string().c_str();
  }
  auto language = SettingsFrom<Language>(settings, own_folder / kLanguageFile);
  language.name = own_folder.filename();
  language.folders = folders;
  return language;
}

bool IsScriptIn(const Language& language, std::string_view text) {
  if (!text.starts_with("#!")) return false;
  const Strings words = Split(OneLine(text.substr(2, text.find('\n') - 2)), ' ');
  return std::ranges::any_of(words, [&](const std::string& word) {
    return !word.starts_with('-') &&
           FitsAnyGlob(language.interpreters, fs::path(word).filename().string());
  });
}

}  // namespace

const std::vector<Language>& Languages() {
  static const std::vector<Language> languages = [] {
    std::vector<Language> all;
    for (const fs::path& folder : ListDirectory(ProfilesDirectory() / "languages"))
      all.push_back(ReadLanguage(folder));
    return all;
  }();
  return languages;
}

const Language* LanguageOf(const std::string& path, std::string_view text) {
  const fs::path name = fs::path(path).filename();
  for (const Language& language : Languages()) {
    if (name.has_extension() ? FitsAnyGlob(language.files, name.string())
                             : IsScriptIn(language, text))
      return &language;
  }
  return nullptr;
}

}  // namespace bottega::source
