#include "core/kit/scaffold.hpp"

#include <fmt/core.h>

#include "core/config/template.hpp"
#include "core/system/error.hpp"

namespace bottega::kit {
namespace {

/// The name goes into a file name, C++ text and CMake as it is.
void RequirePlainName(const std::string& name) {
  constexpr std::size_t kLongest = 64;
  const auto is_letter = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  const auto fits = [&](char letter) {
    return is_letter(letter) || (letter >= '0' && letter <= '9') || letter == '-' || letter == '_';
  };
  const bool begins_well = !name.empty() && is_letter(name.front());
  if (begins_well && name.size() <= kLongest && std::ranges::all_of(name, fits)) return;
  throw BadUsage(fmt::format("\"{}\" cannot name a plugin", Clipped(name, 80)),
                 fmt::format("use up to {} lowercase letters, digits, - and _, beginning with a "
                             "letter: bottega plugin new my-agent",
                             kLongest));
}

void FillFolder(const fs::path& source, const fs::path& folder, const Template::Values& values,
                Strings& files) {
  for (const auto& entry : fs::recursive_directory_iterator(source)) {
    if (!entry.is_regular_file()) continue;
    files.push_back(entry.path().lexically_relative(source));
    const fs::path file = folder / files.back();
    fs::create_directories(file.parent_path());
    WriteFile(file, Template::Read(entry).Fill(values));
    if (file.extension() == ".sh")
      fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add);
  }
}

}  // namespace

Strings WriteScaffold(const Paths& paths, const std::string& kind, const fs::path& parent,
                      const std::string& name) {
  RequirePlainName(name);
  const fs::path folder = parent / name;
  if (fs::exists(fs::symlink_status(folder)) || !fs::create_directory(folder)) {
    throw Refused(folder.string() + " exists already", "choose another name, or move it away");
  }
  try {
    const fs::path templates = paths.prefix() / "share/bottega/plugin-template";
    const Template::Values values{{"name", name}, {"kind", kind}};
    Strings files;
    FillFolder(templates / kind, folder, values, files);
    if (kind != "harness") FillFolder(templates / "service", folder, values, files);
    std::ranges::sort(files);
    return files;
  } catch (const std::exception&) {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
    throw;
  }
}

}  // namespace bottega::kit
