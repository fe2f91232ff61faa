#pragma once

#include <string>
#include <string_view>

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {

/// Replaces secret values, as they are and as JSON spells them.
class Masker {
 public:
  static constexpr std::string_view kMask = "[masked]";
  /// Shorter values, such as "1" or "true", would be found all over ordinary text.
  static constexpr std::size_t kShortestSecret = 6;

  void Add(const std::string& secret);

  std::string Mask(std::string_view text) const;

  /// Masks `pending` up to where a secret may have only begun, and leaves that rest in it.
  std::string MaskSettled(std::string& pending) const;

  /// Rewrites a file if it holds a secret.
  void MaskFile(const fs::path& path) const;

  bool empty() const { return secrets_.empty(); }

 private:
  /// Masks the secrets that start before `limit`; `limit` becomes how far it read.
  std::string MaskUpTo(std::string_view text, std::size_t& limit) const;
  std::size_t UnsettledSize(std::string_view text) const;

  Strings secrets_;  ///< Longest first, so that one which holds another is masked whole.
};

/// A log that is written as output arrives, with secrets masked even across writes.
class MaskedFile {
 public:
  MaskedFile(const fs::path& path, const Masker& masker);
  void Write(std::string_view bytes);
  /// Writes what was held back.
  void Finish();

 private:
  Descriptor file_;
  const Masker& masker_;
  std::string pending_;
};

}  // namespace bottega
