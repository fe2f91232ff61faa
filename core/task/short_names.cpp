#include "core/task/short_names.hpp"

#include <algorithm>

namespace bottega::task {

ShortNames::ShortNames(const fs::path& directory) {
  const fs::path tasks = directory.parent_path();
  // `log` and `stop` would take a story's name for the story.
  const fs::path stories = tasks.parent_path().parent_path() / "stories" / tasks.filename();
  for (const fs::path& folder : {tasks, stories}) {
    for (const fs::path& work : ListDirectory(folder)) names_.push_back(work.filename());
  }
}

std::string ShortNames::Of(const std::string& id) const {
  constexpr std::size_t kTimeBytes = std::string_view("20260101-0000-").size();
  const std::string words = id.substr(std::min(id.size(), kTimeBytes));
  for (std::size_t end = words.find('-');;) {
    if (end != std::string::npos) end = words.find('-', end + 1);
    std::string name = words.substr(0, end);
    const auto is_meant = [&](const std::string& other) {
      return other != id && Contains(other, name);
    };
    if (!name.empty() && !IsNumber(name) && std::ranges::none_of(names_, is_meant)) return name;
    if (end == std::string::npos) return id;
  }
}

}  // namespace bottega::task
