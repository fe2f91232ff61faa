#include "core/config/secret_values.hpp"

#include <charconv>
#include <optional>

#include "core/system/masker.hpp"

namespace bottega {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kCapitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

bool IsMadeOf(std::string_view text, std::string_view letters) {
  return text.find_first_not_of(letters) == kNowhere;
}

bool IsNameLetter(unsigned char letter) {
  return std::isalnum(letter) != 0 || Has(std::string_view("_.-"), static_cast<char>(letter));
}

/// In lowercase and without digits: "oauth2.clientSecret" has "oauth", "client" and "secret".
Strings WordsOfName(std::string_view name) {
  std::string spaced;
  unsigned char previous = ' ';
  for (const unsigned char letter : name) {
    if (std::isupper(letter) != 0 && std::islower(previous) != 0) spaced += ' ';
    spaced += std::isalpha(letter) != 0 ? static_cast<char>(std::tolower(letter)) : ' ';
    previous = letter;
  }
  Strings words = Split(spaced, ' ');
  std::erase(words, "");
  return words;
}

/// The last word of a name says what its value is: TOKEN_URL holds a URL, and no token.
bool NamesSetting(const Strings& words) {
  static const Strings settings = Split(
      "address alg algorithm alias audience backend bucket deployment dir directory domain effort "
      "email enabled encoder encoding endpoint env environment expiration expires expiry field "
      "file format hasher header home host id issuer length level lifetime limit location login "
      "method mode model name org organization path policy port prefix profile project provider "
      "region scheme scope scopes seconds size strategy timeout ttl type uri url user username "
      "version zone",
      ' ');
  return !words.empty() && Has(settings, words.back());
}

bool IsSecretWord(const std::string& word) {
  static const Strings whole{"pass", "pwd", "pw", "pat", "credential", "credentials"};
  static const Strings endings{"key",      "keys",   "token",     "secret",
                               "password", "passwd", "passphrase"};
  return Has(whole, word) ||
         std::ranges::any_of(endings, [&](const auto& ending) { return word.ends_with(ending); });
}

/// Such as created_at or base64-encoded.
bool IsShortPhrase(std::string_view value) {
  constexpr std::size_t kLongestPhrase = 20;
  const auto digits = std::ranges::count_if(value, [](char one) { return Has(kDigits, one); });
  return value.size() <= kLongestPhrase && digits <= 2 && !Has(kDigits, value.back()) &&
         value.find_first_of("_.-") != kNowhere &&
         IsMadeOf(value, "abcdefghijklmnopqrstuvwxyz0123456789_.-");
}

/// Such as 604800 or 86400s.
bool IsAmount(std::string_view value) {
  constexpr std::size_t kLongestAmount = 12;
  const std::string_view number = value.substr(0, value.find_last_not_of("dhms") + 1);
  return value.size() <= kLongestAmount && IsMadeOf(number, kDigits);
}

/// For a name that may hold a secret. Tables have keys too, and tokens have settings, so there the
/// value decides.
bool IsOrdinaryFor(std::string_view name, std::string_view value) {
  static const Strings of_secret_keys{"api", "access", "private"};
  const Strings words = WordsOfName(name);
  const bool ends_in_secret = IsSecretWord(words.back()) || words.back() == "auth";
  if (!ends_in_secret && IsAmount(value)) return true;
  const auto leaves_no_doubt = [&](const std::string& word) {
    if (word == "key" || word == "keys") return false;
    if (word == "token") return word == words.back();
    return IsSecretWord(word) || word == "auth" || Has(of_secret_keys, word);
  };
  return IsShortPhrase(value) && std::ranges::none_of(words, leaves_no_doubt);
}

/// A forge also takes a token in the place of a URL's user.
bool LooksLikeToken(std::string_view user) {
  constexpr std::size_t kShortestToken = 20;
  return user.size() >= kShortestToken && user.find_first_of("%@") == kNowhere &&
         user.find_first_of(std::string(kDigits) + std::string(kCapitals)) != kNowhere;
}

/// A key in base64 can start with a slash too, but it has capitals and no dot.
bool LooksLikePath(std::string_view value) {
  if (value.starts_with("./") || value.starts_with("../") || value.starts_with("~/")) return true;
  return value.starts_with('/') &&
         (Contains(value, ".") || value.find_first_of(kCapitals) == kNowhere);
}

/// Such as ${OTHER}, $OTHER, {{ other }} or <your key>.
bool StandsForAnother(std::string_view value) {
  const auto is_between = [&](std::string_view open, char close) {
    return value.starts_with(open) && value.ends_with(close);
  };
  if (is_between("${", '}') || is_between("$(", ')') || is_between("{{", '}')) return true;
  if (is_between("<", '>')) return true;
  return value.starts_with('$') && IsMadeOf(value.substr(1), std::string(kCapitals) + "_");
}

/// Such as us-east-1 or europe-west4.
bool LooksLikeRegion(std::string_view value) {
  constexpr std::size_t kLongestRegion = 24;
  const std::string_view place = value.substr(0, value.find_last_not_of(kDigits) + 1);
  return value.size() <= kLongestRegion && IsMadeOf(place, "abcdefghijklmnopqrstuvwxyz-") &&
         ContainsAny(place, {"north", "south", "east", "west", "central"});
}

bool IsUrl(std::string_view value) {
  const std::size_t scheme = value.find("://");
  return scheme != kNowhere &&
         IsMadeOf(value.substr(0, scheme), "abcdefghijklmnopqrstuvwxyz0123456789+:");
}

std::string PercentDecoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view digits = text.substr(at + 1, 2);
    unsigned char byte = 0;
    const bool is_escape =
        text[at] == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    decoded += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += 2;
  }
  return decoded;
}

struct ReadValue {
  std::string text;
  std::size_t size = 0;  ///< How much of the file it takes.
};

/// Nothing unless `rest` starts with a quote that is closed, on this line or a later one.
std::optional<ReadValue> QuotedValue(std::string_view rest) {
  if (rest.empty() || !Contains("\"'`", rest.substr(0, 1))) return std::nullopt;
  const bool is_triple = rest.starts_with(std::string(3, rest.front()));
  const std::string_view quote = rest.substr(0, is_triple ? 3 : 1);
  std::string text;
  for (std::size_t at = quote.size(); at < rest.size(); ++at) {
    if (rest.substr(at).starts_with(quote)) return ReadValue{text, at + quote.size()};
    const bool escapes = rest.front() == '"' && rest[at] == '\\' && at + 1 < rest.size() &&
                         Contains("\"\\$/n", rest.substr(at + 1, 1));
    if (escapes) ++at;
    text += escapes && rest[at] == 'n' ? '\n' : rest[at];
  }
  return std::nullopt;
}

/// YAML's lines after "|" or ">", which are indented more than the `indent` of their name.
ReadValue BlockValue(std::string_view rest, std::size_t indent) {
  ReadValue value{.size = std::min(rest.find('\n'), rest.size())};
  while (value.size < rest.size()) {
    std::string_view line = rest.substr(value.size + 1);
    line = line.substr(0, line.find('\n'));
    if (line.find_first_not_of(' ') <= indent) break;
    value.text.append(Trim(line)).append("\n");
    value.size += line.size() + 1;
  }
  return value;
}

/// `lead` is what stands before the name on its line.
ReadValue BareValue(std::string_view rest, std::string_view lead) {
  // Within a URL, a list or a comment, more may follow on the line.
  const bool is_embedded = lead.find_first_of("{?&;,=#\"'") != kNowhere;
  std::string_view text = rest.substr(0, rest.find_first_of(is_embedded ? "\n\t &;,}\"'" : "\n"));
  text = TrimEnd(text.substr(0, std::min({text.find(" #"), text.find("\t#"), text.find(" ;")})));
  if (text.starts_with('#')) return {};
  if (!text.empty() && IsMadeOf(text, "|>+-")) return BlockValue(rest, lead.size());
  return {std::string(text), text.size()};
}

class SecretReader {
 public:
  SecretReader(std::string_view text, bool takes_bare_values)
      : text_(text), takes_bare_values_(takes_bare_values) {}

  std::vector<Secret> Read() {
    for (; at_ < text_.size(); ++at_) {
      if (text_[at_] == '\n') {
        line_start_ = at_ + 1;
        first_name_ = {};
      } else if (text_.substr(at_).starts_with("://")) {
        ReadUrl();
      } else if (text_[at_] == '=' || text_[at_] == ':') {
        ReadAssignment();
      }
    }
    return secrets_;
  }

 private:
  bool Take(std::string_view variable, std::string_view text) {
    const std::string_view value = Trim(text);
    if (!CanBeSecret(value) || IsUrl(value) || LooksLikePath(value) || StandsForAnother(value))
      return false;
    secrets_.push_back({std::string(variable), std::string(value)});
    return true;
  }

  void ReadUrl() {
    std::string_view authority = text_.substr(at_ + 3);
    authority = authority.substr(0, authority.find_first_of("/\n\t \"'"));
    const std::size_t host = authority.rfind('@');
    if (host == kNowhere) return;
    const std::string_view user = authority.substr(0, std::min(authority.find(':'), host));
    std::string_view password = authority.substr(0, host).substr(std::min(user.size() + 1, host));
    if (password.empty() || password == "x-oauth-basic") {
      const std::string_view lead = text_.substr(0, at_);
      if (!LooksLikeToken(user) || !(lead.ends_with("http") || lead.ends_with("https"))) return;
      password = user;
    }
    const std::string_view variable = first_name_.empty() ? "a URL's password" : first_name_;
    Take(variable, password);
    if (const std::string decoded = PercentDecoded(password); decoded != password)
      Take(variable, decoded);
    at_ += 3 + host;
  }

  void ReadAssignment() {
    std::string_view lead = text_.substr(line_start_, at_ - line_start_);
    lead = lead.substr(0, lead.find_last_not_of(" \t\"']") + 1);
    const auto size = std::find_if_not(lead.rbegin(), lead.rend(), IsNameLetter) - lead.rbegin();
    const std::string_view name = lead.substr(lead.size() - static_cast<std::size_t>(size));
    lead.remove_suffix(name.size());
    if (first_name_.empty()) first_name_ = name;
    if (!IsSecretName(name)) return;

    const std::size_t sign_end = at_ + (text_.substr(at_).starts_with("=>") ? 2 : 1);
    const std::size_t start = std::min(text_.find_first_not_of(" \t", sign_end), text_.size());
    std::optional<ReadValue> value = QuotedValue(text_.substr(start));
    if (!value && takes_bare_values_) value = BareValue(text_.substr(start), lead);
    if (!value || value->text.empty() || IsOrdinaryFor(name, value->text)) return;
    // As in "# The token: base64-encoded".
    const bool is_prose = text_[at_] == ':' && Trim(lead).starts_with('#') && Trim(lead) != "#";
    if (is_prose && IsShortPhrase(value->text) && Contains(value->text, "-")) return;
    if (Take(name, value->text)) at_ = start + value->size - 1;
  }

  std::string_view text_;
  bool takes_bare_values_;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  std::string_view first_name_;  ///< On this line.
  std::vector<Secret> secrets_;
};

}  // namespace

bool IsSecretName(std::string_view name) {
  const Strings words = WordsOfName(name);
  if (words.empty() || Has(words, "public") || Has(words, "publishable")) return false;
  if (Has(words, "access") && Has(words, "key") && words.back() == "id") return true;
  // Vault's is a password. Elsewhere, the id of a secret only names it.
  const bool is_vaults = words.size() == 2 || Has(words, "vault") || Has(words, "approle");
  if (is_vaults && Has(words, "secret") && words.back() == "id") return true;
  if (NamesSetting(words)) return false;
  return words.back() == "auth" || std::ranges::any_of(words, IsSecretWord);
}

std::vector<Secret> SecretsInReference(const Secret& reference, std::string_view passed_as) {
  const auto& [variable, value] = reference;
  if (IsUrl(value)) {
    std::vector<Secret> parts = SecretReader(value, true).Read();
    for (Secret& part : parts) part.variable = variable;
    return parts;
  }
  if (LooksLikePath(value)) return {};
  if (IsSecretName(variable) || IsSecretName(passed_as)) return {reference};
  const bool is_setting = NamesSetting(WordsOfName(variable)) ||
                          NamesSetting(WordsOfName(passed_as)) || LooksLikeRegion(value) ||
                          IsMadeOf(value, kDigits);
  return is_setting ? std::vector<Secret>{} : std::vector{reference};
}

std::vector<Secret> SecretsInFile(const fs::path& name, std::string_view bytes) {
  static const Strings source_code = Split(
      ".c .cjs .cpp .cs .ex .exs .go .gradle .h .java .js .kt .kts .lua .mjs .php .py .rb .rs "
      ".swift .ts",
      ' ');
  if (Has(bytes, '\0')) return {};
  const std::string text = Normalized(bytes);
  return SecretReader(text, !Has(source_code, name.extension().string())).Read();
}

}  // namespace bottega
