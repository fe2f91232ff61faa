#include "core/system/masker.hpp"

#include <fcntl.h>

#include <cstring>
#include <map>
#include <mutex>

#include <bottega/json.hpp>

namespace bottega {

/// Copies of a masker share it, on any thread.
class Masker::Exemption {
 public:
  Exemption(std::function<bool(const std::string&)> is_public, std::function<std::string()> version)
      : is_public_(std::move(is_public)), version_(std::move(version)) {}

  bool Covers(const std::string& value) {
    const std::scoped_lock lock(mutex_);
    const auto known = answers_.find(value);
    if (known != answers_.end() && !known->second.is_public) return false;
    const std::string version = version_ ? version_() : "";
    if (known != answers_.end() && known->second.version == version) return true;
    answers_[value] = {is_public_(value), version};
    return answers_[value].is_public;
  }

 private:
  struct Answer {
    bool is_public = false;
    std::string version;
  };

  std::function<bool(const std::string&)> is_public_;
  std::function<std::string()> version_;
  std::mutex mutex_;
  std::map<std::string, Answer> answers_;
};

bool CanBeSecret(std::string_view value) {
  constexpr std::size_t kShortestSecret = 6;
  constexpr std::size_t kLongestWord = 15;  // Generated passwords of letters alone are longer.
  if (value.size() < kShortestSecret) return false;
  const auto has_all = [](std::string_view letters, int (*property)(int)) {
    return std::ranges::all_of(letters, [&](unsigned char one) { return property(one) != 0; });
  };
  const bool is_word = has_all(value, ::isupper) ||
                       (has_all(value, ::isalpha) && has_all(value.substr(1), ::islower));
  return !is_word || value.size() > kLongestWord;
}

void Masker::Add(const std::string& secret, const std::string& variable, const Strings& spellings) {
  const std::string value(Trim(secret));
  if (!CanBeSecret(value)) return;
  const auto add = [&](std::string_view text, std::string_view of_value) {
    if (std::ranges::count(spellings_, text, &Spelling::text) == 0)
      spellings_.push_back({std::string(text), std::string(of_value), variable});
  };
  const std::string quoted = sdk::Encode(value);
  add(value, value);
  add(quoted.substr(1, quoted.size() - 2), value);
  for (const std::string& spelling : spellings) {
    if (CanBeSecret(Trim(spelling))) add(Trim(spelling), value);
  }
  // A diff, or a quotation, puts a mark before each line of a key that has several.
  constexpr std::size_t kShortestLine = 32;
  for (const std::string& line : Split(value, '\n')) {
    const std::string_view part = Trim(line);
    const bool is_pem_frame = part.starts_with("-----");
    if (part.size() >= kShortestLine && !is_pem_frame) add(part, part);
  }
  std::ranges::sort(spellings_, std::greater(), [](const auto& one) { return one.text.size(); });
}

void Masker::Exempt(std::function<bool(const std::string&)> is_public,
                    std::function<std::string()> version) {
  exemption_ = std::make_shared<Exemption>(std::move(is_public), std::move(version));
}

// memmem is several times as fast as find(), which stops at each letter like the secret's first.
std::size_t Masker::PositionOf(const Spelling& secret, std::string_view text,
                               std::size_t from) const {
  if (from >= text.size()) return std::string_view::npos;
  const void* found =
      ::memmem(&text[from], text.size() - from, secret.text.data(), secret.text.size());
  if (found == nullptr || (exemption_ && exemption_->Covers(secret.value)))
    return std::string_view::npos;
  return static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

std::string Masker::MaskUpTo(std::string_view text, std::size_t& limit) const {
  std::vector<std::size_t> next(spellings_.size());
  std::ranges::transform(spellings_, next.begin(),
                         [&](auto& secret) { return PositionOf(secret, text, 0); });
  std::string masked;
  std::size_t read = 0;
  for (;;) {
    const auto first = std::ranges::min_element(next);
    if (first == next.end() || *first >= limit) break;
    masked.append(text.substr(read, *first - read)).append(kMask);
    read = *first + spellings_[static_cast<std::size_t>(first - next.begin())].text.size();
    for (std::size_t i = 0; i < next.size(); ++i) {
      if (next[i] < read) next[i] = PositionOf(spellings_[i], text, read);
    }
  }
  limit = std::max(limit, read);
  masked.append(text.substr(read, limit - read));
  return masked;
}

void Masker::Find(std::string_view text, Strings& variables) const {
  for (const Spelling& secret : spellings_) {
    if (!Has(variables, secret.variable) && PositionOf(secret, text, 0) != std::string_view::npos)
      variables.push_back(secret.variable);
  }
}

void Masker::FindSettled(std::string& pending, Strings& variables) const {
  Find(pending, variables);
  pending.erase(0, pending.size() - UnsettledSize(pending));
}

std::string Masker::Mask(std::string_view text) const {
  std::size_t limit = text.size();
  return MaskUpTo(text, limit);
}

std::size_t Masker::UnsettledSize(std::string_view text) const {
  const std::size_t longest = empty() ? 0 : spellings_.front().text.size() - 1;
  for (std::size_t size = std::min(longest, text.size()); size > 0; --size) {
    const std::string_view end = text.substr(text.size() - size);
    const auto begins = [&](const Spelling& secret) { return secret.text.starts_with(end); };
    if (std::ranges::any_of(spellings_, begins)) return size;
  }
  return 0;
}

std::string Masker::MaskSettled(std::string& pending) const {
  std::size_t limit = pending.size() - UnsettledSize(pending);
  std::string masked = MaskUpTo(pending, limit);
  pending.erase(0, limit);
  return masked;
}

void Masker::MaskFile(const fs::path& path) const {
  if (empty()) return;
  const Descriptor original = Descriptor::Open(path, O_RDONLY);
  std::string window;
  Strings found;
  original.ReadAll([&](std::string_view bytes) { FindSettled(window.append(bytes), found); });
  if (found.empty()) return;
  const fs::path draft = path.string() + ".masked";
  MaskedFile copy(draft, *this);
  original.Seek(0);
  original.ReadAll([&](std::string_view bytes) { copy.Write(bytes); });
  copy.Finish();
  fs::rename(draft, path);
}

MaskedFile::MaskedFile(const fs::path& path, const Masker& masker)
    : file_(Descriptor::Open(path, O_WRONLY | O_CREAT | O_TRUNC)), masker_(masker) {}

void MaskedFile::Write(std::string_view bytes) {
  if (masker_.empty()) {
    file_.Write(bytes);
    return;
  }
  pending_ += bytes;
  file_.Write(masker_.MaskSettled(pending_));
}

void MaskedFile::Finish() {
  file_.Write(masker_.Mask(pending_));
  pending_.clear();
}

}  // namespace bottega
