#include "core/node/pull_template.hpp"

#include "core/markdown/sections.hpp"
#include "core/system/text.hpp"

namespace bottega {
namespace {

/// A link could lead to any file of the user's, which would then be published.
std::string TemplateText(const fs::path& file) {
  constexpr std::size_t kTemplateBytes = 8000;
  if (!fs::is_regular_file(fs::symlink_status(file)) || fs::file_size(file) > kMebibyte) return {};
  const std::string text = Printable(Normalized(ReadBytes(file)));
  return Clipped(Trim(markdown::WithoutFrontMatter(text)), kTemplateBytes);
}

}  // namespace

std::string PullTemplateIn(const fs::path& checkout) {
  for (const char* folder : {".github", ".gitea", ".", "docs"}) {
    for (const fs::path& file : ListDirectory(checkout / folder)) {
      const std::string name = Lowercase(file.filename().string());
      if (name == "pull_request_template.md" || name == "pull_request_template.txt")
        return TemplateText(file);
    }
  }
  return {};
}

fs::path FilledTemplateIn(const fs::path& run_dir) { return run_dir / "scratch/pull-request.md"; }

std::string PullTemplateAfter(const fs::path& checkout, const fs::path& run_dir) {
  const std::string blank = PullTemplateIn(checkout);
  const std::string filled =
      blank.empty() || run_dir.empty() ? "" : TemplateText(FilledTemplateIn(run_dir));
  return filled.empty() ? blank : filled;
}

}  // namespace bottega
