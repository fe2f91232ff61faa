#include "core/git/shown_refs.hpp"

#include <array>

#include <fmt/core.h>

#include "core/git/refs.hpp"
#include "core/system/json_file.hpp"

namespace bottega::git {
namespace {

constexpr std::array kShownPrefixes{"refs/remotes", "refs/replace", "refs/tags"};

struct RefListing {
  static constexpr int kVersion = 1;
  /// When each file and folder that holds the refs last changed. Git replaces a ref's file, which
  /// changes its folder.
  std::map<std::string, std::int64_t> changed;
  std::map<std::string, std::string> symbolic;
};
BOOST_DESCRIBE_STRUCT(RefListing, (), (changed, symbolic))

std::int64_t ChangeTimeOf(const fs::path& path) {
  std::error_code absent;
  const fs::file_time_type time = fs::last_write_time(path, absent);
  return absent ? 0 : time.time_since_epoch().count();
}

bool IsCurrent(const RefListing& listing, const fs::path& common_dir) {
  return std::ranges::all_of(listing.changed, [&](const auto& entry) {
    return ChangeTimeOf(common_dir / entry.first) == entry.second;
  });
}

std::map<std::string, std::int64_t> ChangeTimes(const fs::path& common_dir) {
  std::map<std::string, std::int64_t> times;
  const auto note = [&](const fs::path& name) { times[name] = ChangeTimeOf(common_dir / name); };
  note("packed-refs");
  note("reftable/tables.list");
  for (const char* prefix : kShownPrefixes) {
    note(prefix);
    std::error_code gone;
    for (fs::recursive_directory_iterator entry(common_dir / prefix, gone), end;
         !gone && entry != end; entry.increment(gone)) {
      if (entry->is_directory(gone)) note(entry->path().lexically_relative(common_dir));
    }
  }
  return times;
}

RefListing ListInto(const fs::path& packed_file, const Repository& repository) {
  RefListing listing{.changed = ChangeTimes(repository.common_dir())};
  Strings prefixes(kShownPrefixes.begin(), kShownPrefixes.end());
  for (std::string& prefix : prefixes) prefix += '/';
  std::string packed = "# pack-refs with: sorted \n";
  for (const Ref& ref : ListRefs(repository.git(), prefixes)) {
    if (ref.target.empty()) {
      packed += fmt::format("{} {}\n", ref.id, ref.name);
    } else {
      listing.symbolic[ref.name] = ref.target;
    }
  }
  WriteFile(packed_file, packed);
  return listing;
}

}  // namespace

ShownRefs ListShownRefs(const Repository& repository, const fs::path& git_dir) {
  const fs::path packed = git_dir / "bottega-refs";
  const fs::path about = git_dir / "bottega-refs.json";
  std::optional<RefListing> listing = ReadStored<RefListing>(about);
  if (!listing || !fs::exists(packed) || !IsCurrent(*listing, repository.common_dir())) {
    listing = ListInto(packed, repository);
    WriteStored(about, *listing);
  }
  return {packed, listing->symbolic};
}

}  // namespace bottega::git
