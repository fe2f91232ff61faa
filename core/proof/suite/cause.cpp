#include "core/proof/suite/cause.hpp"

#include <fcntl.h>

#include "core/config/paths.hpp"
#include "core/dispatch/shell.hpp"
#include "core/proof/files/words.hpp"
#include "core/system/json_file.hpp"
#include "core/system/line_splitter.hpp"

namespace bottega::proof {
namespace {

constexpr std::size_t kLinesBeforeError = 3;
constexpr std::size_t kLinesOfError = 10;
constexpr std::size_t kMostComplaints = 200;
constexpr std::size_t kErrorLineBytes = 400;

struct ErrorSigns {
  Strings passes;  ///< How a line about a passing test starts, whatever that test is called.
  Strings starts;
  Strings holds;
  Strings missing;
};
BOOST_DESCRIBE_STRUCT(ErrorSigns, (), (passes, starts, holds, missing))

const ErrorSigns& Signs() {
  static const auto signs = ReadSettings<ErrorSigns>(ProfilesDirectory() / "errors.json");
  return signs;
}

ErrorFinder FindErrors(const fs::path& log) {
  ErrorFinder finder;
  if (!fs::is_regular_file(log)) return finder;
  LineSplitter lines([&](std::string_view line) { finder.Take(line); }, kMebibyte);
  Descriptor::Open(log, O_RDONLY).ReadAll([&](std::string_view bytes) { lines.Write(bytes); });
  lines.Finish();
  return finder;
}

}  // namespace

void ErrorFinder::Take(std::string_view line) {
  std::string plain = Printable(TrimEnd(line.substr(0, kErrorLineBytes)));
  const bool is_pass = StartsWithAny(Trim(plain), Signs().passes);
  const bool is_complaint = !is_pass && ContainsAny(plain, Signs().missing);
  if (is_complaint && complaints_.size() < kMostComplaints) complaints_.push_back(plain);
  if (!first_error_.empty()) {
    if (first_error_.size() < kLinesOfError) first_error_.push_back(plain);
    return;
  }
  const bool is_error =
      StartsWithAny(Trim(plain), Signs().starts) || (!is_pass && ContainsAny(plain, Signs().holds));
  if (before_.size() > kLinesBeforeError) before_.erase(before_.begin());
  before_.push_back(std::move(plain));
  if (is_error || is_complaint) first_error_ = before_;
}

bool ErrorFinder::Misses(const fs::path& path) const {
  const std::string name = path.filename();
  const std::string module = path.stem();
  return std::ranges::any_of(complaints_, [&](const std::string& line) {
    const bool names_module =
        HasPhrase(line, module) && ContainsAny(line, {module + "'", module + "\""});
    // A folder's name is often a plain word, such as "build".
    const bool is_word = !Contains(name, ".");
    return names_module || HasPhrase(line, is_word ? name + "/" : name) ||
           Contains(line, path.string() + "/") || Contains(line, " " + name + ": ");
  });
}

std::string CauseInLog(const fs::path& log) {
  Strings lines = FindErrors(log).first_error();
  if (lines.empty()) {
    lines = Split(TailOfLog(log), '\n');
    lines.erase(lines.begin(), lines.end() - std::min<long>(std::ssize(lines), kLinesOfError));
  }
  return std::string(TrimEnd(Join(lines, "\n")));
}

Strings LackedFiles(const git::Git& checkout, const fs::path& test_checkout, const fs::path& log) {
  const ErrorFinder errors = FindErrors(log);
  if (!errors.misses_anything()) return {};
  const auto ignored = checkout.Ask(
      {"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"});
  Strings lacked = Split(ignored.value_or(""), '\0');
  std::erase_if(lacked, [&](const std::string& entry) {
    const fs::path path = entry.ends_with('/') ? fs::path(entry).parent_path() : fs::path(entry);
    return fs::exists(fs::symlink_status(test_checkout / path)) || !errors.Misses(path);
  });
  return lacked;
}

}  // namespace bottega::proof
