#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {

/// False for a short value such as "true" and a plain word such as "postgres", which would be found
/// all over ordinary text.
bool CanBeSecret(std::string_view value);

/// Finds and replaces secret values, as they are and as JSON spells them.
class Masker {
 public:
  static constexpr std::string_view kMask = "[masked]";

  /// Ignores a value that cannot be a secret. `spellings` are other ways in which it may appear.
  void Add(const std::string& secret, const std::string& variable = {},
           const Strings& spellings = {});

  /// Values for which `is_public` holds are no secrets. It may be slow, so it is asked only about a
  /// value that turns up, and only once. A yes lasts until `version` gives something else.
  void Exempt(std::function<bool(const std::string&)> is_public,
              std::function<std::string()> version = {});

  std::string Mask(std::string_view text) const;

  /// Masks `pending` up to where a secret may have only begun, and leaves that rest in it.
  std::string MaskSettled(std::string& pending) const;

  /// Adds to `variables` those whose values are in `text`.
  void Find(std::string_view text, Strings& variables) const;
  /// The same for a stream: it leaves in `pending` only what may be the start of a secret.
  void FindSettled(std::string& pending, Strings& variables) const;

  /// Rewrites a file if it holds a secret.
  void MaskFile(const fs::path& path) const;

  bool empty() const { return spellings_.empty(); }

 private:
  struct Spelling {
    std::string text;
    std::string value;
    std::string variable;
  };
  class Exemption;

  std::size_t PositionOf(const Spelling& secret, std::string_view text, std::size_t from) const;
  /// Masks the secrets that start before `limit`; `limit` becomes how far it read.
  std::string MaskUpTo(std::string_view text, std::size_t& limit) const;
  std::size_t UnsettledSize(std::string_view text) const;

  /// Longest first, so that a secret which contains another is masked whole.
  std::vector<Spelling> spellings_;
  std::shared_ptr<Exemption> exemption_;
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
