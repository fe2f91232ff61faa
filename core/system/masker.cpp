#include "core/system/masker.hpp"

#include <fcntl.h>

#include <cstring>

#include <bottega/json.hpp>

namespace bottega {
namespace {

/// Several times as fast as find(), which stops at each letter like the secret's first.
std::size_t FindSecret(std::string_view text, const std::string& secret, std::size_t from) {
  if (from >= text.size()) return std::string_view::npos;
  const void* found = ::memmem(&text[from], text.size() - from, secret.data(), secret.size());
  if (found == nullptr) return std::string_view::npos;
  return static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

}  // namespace

void Masker::Add(const std::string& secret) {
  const std::string value(Trim(secret));
  if (value.size() < kShortestSecret) return;
  const std::string quoted = sdk::Encode(value);
  for (const std::string& form : {value, quoted.substr(1, quoted.size() - 2)}) {
    if (!Has(secrets_, form)) secrets_.push_back(form);
  }
  // A diff, or a quotation, puts a mark before each line of a key that has several.
  constexpr std::size_t kShortestLine = 32;
  for (const std::string& line : Split(value, '\n')) {
    const std::string_view part = Trim(line);
    if (part.size() >= kShortestLine && !Has(secrets_, part)) secrets_.emplace_back(part);
  }
  std::ranges::sort(secrets_, std::greater(), &std::string::size);
}

std::string Masker::MaskUpTo(std::string_view text, std::size_t& limit) const {
  std::vector<std::size_t> next(secrets_.size());
  std::ranges::transform(secrets_, next.begin(),
                         [&](auto& secret) { return FindSecret(text, secret, 0); });
  std::string masked;
  std::size_t read = 0;
  for (;;) {
    const auto first = std::ranges::min_element(next);
    if (first == next.end() || *first >= limit) break;
    masked.append(text.substr(read, *first - read)).append(kMask);
    read = *first + secrets_[static_cast<std::size_t>(first - next.begin())].size();
    for (std::size_t i = 0; i < next.size(); ++i) {
      if (next[i] < read) next[i] = FindSecret(text, secrets_[i], read);
    }
  }
  limit = std::max(limit, read);
  masked.append(text.substr(read, limit - read));
  return masked;
}

std::string Masker::Mask(std::string_view text) const {
  std::size_t limit = text.size();
  return MaskUpTo(text, limit);
}

std::size_t Masker::UnsettledSize(std::string_view text) const {
  const std::size_t longest = empty() ? 0 : secrets_.front().size() - 1;
  for (std::size_t size = std::min(longest, text.size()); size > 0; --size) {
    const std::string_view end = text.substr(text.size() - size);
    const auto begins = [&](const std::string& secret) { return secret.starts_with(end); };
    if (std::ranges::any_of(secrets_, begins)) return size;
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
  bool holds_secret = false;
  original.ReadAll([&](std::string_view bytes) {
    window += bytes;
    holds_secret = holds_secret || Mask(window) != window;
    window.erase(0, window.size() - UnsettledSize(window));
  });
  if (!holds_secret) return;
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
