// Turns described structs into JSON and back.
//
// Boost.JSON 1.81's own mapping wants every key and no other. Payloads and stored files have to
// outlive added keys, so here an absent key keeps its default and an unknown one can be ignored.
#pragma once

#include <cctype>
#include <string_view>
#include <type_traits>

#include <boost/describe/enumerators.hpp>
#include <boost/describe/members.hpp>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/mp11/algorithm.hpp>
#include <boost/version.hpp>
#include <bottega/common.hpp>

namespace bottega::sdk {

namespace json = boost::json;

enum class UnknownKeys { kIgnore, kRefuse };

/// A value of the wrong shape, at `path` ("profiles.main.timeout").
class JsonError : public std::runtime_error {
 public:
  JsonError(const std::string& path, const std::string& problem)
      : std::runtime_error((path.empty() ? "the top level" : '"' + path + '"') + " " + problem) {}
};

class UnknownKey : public JsonError {
 public:
  UnknownKey(const std::string& path, std::string key, Strings known)
      : JsonError(path, "is not a known key"), key_(std::move(key)), known_(std::move(known)) {}
  const std::string& key() const { return key_; }
  const Strings& known() const { return known_; }

 private:
  std::string key_;
  Strings known_;
};

// LenientParsing is compiled together with Boost.JSON, in boost_json.cpp. Its name holds Boost's
// version, so that headers of one version and code of another fail to link, and do not crash later.
inline namespace BOOST_JOIN(boost_json_, BOOST_VERSION) {
[[gnu::visibility("hidden")]] json::parse_options LenientParsing();
}

inline std::string_view WithoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  return text.starts_with(kByteOrderMark) ? text.substr(kByteOrderMark.size()) : text;
}

/// An enumerator as JSON spells it: kRateLimit is "rate-limit".
template <class Enum>
std::string NameOf(Enum value) {
  std::string name;
  boost::mp11::mp_for_each<boost::describe::describe_enumerators<Enum>>([&](auto enumerator) {
    if (enumerator.value != value) return;
    for (const char letter : std::string_view(enumerator.name).substr(1)) {
      if (std::isupper(letter) != 0 && !name.empty()) name += '-';
      name += static_cast<char>(std::tolower(letter));
    }
  });
  return name;
}

namespace detail {

template <class T>
concept Text = std::is_convertible_v<T, std::string>;
template <class T>
concept Optional = requires(T value) { value.has_value(); };
template <class T>
concept Map = requires { typename T::mapped_type; };
template <class T>
concept List = requires(T list) { list.emplace_back(); };

template <class T>
using MembersOf = boost::describe::describe_members<T, boost::describe::mod_public |
                                                           boost::describe::mod_inherited>;

template <class T, class Visit>
void ForEachMember(Visit visit) {
  boost::mp11::mp_for_each<MembersOf<T>>(visit);
}

/// Reads values while keeping track of where it is, so that an error can name the key.
class Reader {
 public:
  explicit Reader(UnknownKeys unknown) : unknown_(unknown) {}

  template <class T>
  void Read(const json::value& from, T& to) {
    if (from.is_null()) return;
    if constexpr (std::is_same_v<T, RawJson>) {
      to.text = json::serialize(from);
    } else if constexpr (std::is_same_v<T, bool>) {
      to = Expect(from.if_bool(), "true or false");
    } else if constexpr (std::is_arithmetic_v<T>) {
      ReadNumber(from, to);
    } else if constexpr (std::is_enum_v<T>) {
      ReadEnum(from, to);
    } else if constexpr (Text<T>) {
      to = std::string(Expect(from.if_string(), "text in quotes"));
    } else if constexpr (Optional<T>) {
      Read(from, to.emplace());
    } else if constexpr (Map<T>) {
      for (const auto& entry : Expect(from.if_object(), "an object")) {
        ReadAt(entry.key(), entry.value(), to[std::string(entry.key())]);
      }
    } else if constexpr (List<T>) {
      to.clear();
      const json::array& items = Expect(from.if_array(), "a list");
      to.reserve(items.size());
      for (const auto& item : items) Read(item, to.emplace_back());
    } else {
      ReadStruct(Expect(from.if_object(), "an object"), to);
    }
  }

 private:
  std::string Path() const {
    std::string path;
    for (const std::string_view key : keys_) path.append(path.empty() ? "" : ".").append(key);
    return path;
  }

  template <class T>
  const T& Expect(const T* found, const char* wanted) const {
    if (found == nullptr) throw JsonError(Path(), std::string("must be ") + wanted);
    return *found;
  }

  template <class T>
  void ReadAt(std::string_view key, const json::value& from, T& to) {
    keys_.push_back(key);
    Read(from, to);
    keys_.pop_back();
  }

  template <class T>
  void ReadNumber(const json::value& from, T& to) const {
    boost::system::error_code error;
    to = from.to_number<T>(error);
    if (!error) return;
    throw JsonError(Path(), std::is_integral_v<T> ? "must be a whole number" : "must be a number");
  }

  template <class T>
  void ReadEnum(const json::value& from, T& to) const {
    const std::string name(Expect(from.if_string(), "text in quotes"));
    bool found = false;
    boost::mp11::mp_for_each<boost::describe::describe_enumerators<T>>([&](auto enumerator) {
      if (NameOf(enumerator.value) != name) return;
      to = enumerator.value;
      found = true;
    });
    if (!found) throw JsonError(Path(), "cannot be \"" + name + '"');
  }

  template <class T>
  void ReadStruct(const json::object& from, T& to) {
    if (unknown_ == UnknownKeys::kRefuse) {
      Strings known;
      ForEachMember<T>([&](auto member) { known.emplace_back(member.name); });
      RefuseOtherKeys(from, known);
    }
    ForEachMember<T>([&](auto member) {
      if (const auto* value = from.if_contains(member.name)) {
        ReadAt(member.name, *value, to.*member.pointer);
      }
    });
  }

  void RefuseOtherKeys(const json::object& from, const Strings& known) {
    for (const auto& entry : from) {
      const std::string key(entry.key());
      if (key == "$schema" || std::find(known.begin(), known.end(), key) != known.end()) continue;
      keys_.emplace_back(entry.key());
      throw UnknownKey(Path(), key, known);
    }
  }

  UnknownKeys unknown_;
  std::vector<std::string_view> keys_;
};

}  // namespace detail

template <class T>
json::value ToJson(const T& from, const json::storage_ptr& memory = {}) {
  if constexpr (std::is_same_v<T, RawJson>) {
    return json::parse(from.text, memory, LenientParsing());
  } else if constexpr (std::is_arithmetic_v<T>) {
    return json::value(from, memory);
  } else if constexpr (std::is_enum_v<T>) {
    return json::string(NameOf(from), memory);
  } else if constexpr (detail::Text<T>) {
    return json::string(static_cast<const std::string&>(from), memory);
  } else if constexpr (detail::Optional<T>) {
    return from ? ToJson(*from, memory) : json::value(memory);
  } else if constexpr (detail::Map<T>) {
    json::object object(from.size(), memory);
    for (const auto& [key, value] : from) object[key] = ToJson(value, memory);
    return object;
  } else if constexpr (detail::List<T>) {
    json::array array(memory);
    array.reserve(from.size());
    for (const auto& item : from) array.push_back(ToJson(item, memory));
    return array;
  } else {
    json::object object(boost::mp11::mp_size<detail::MembersOf<T>>::value, memory);
    detail::ForEachMember<T>(
        [&](auto member) { object[member.name] = ToJson(from.*member.pointer, memory); });
    return object;
  }
}

template <class T>
T FromJson(const json::value& from, UnknownKeys unknown = UnknownKeys::kIgnore) {
  T to{};
  detail::Reader(unknown).Read(from, to);
  return to;
}

template <class T>
std::string Encode(const T& from) {
  json::monotonic_resource memory;
  return json::serialize(ToJson(from, &memory));
}

/// Throws JsonError.
template <class T>
T Decode(std::string_view text) {
  boost::system::error_code error;
  json::monotonic_resource memory(2 * text.size());
  const json::value value = json::parse(text, error, &memory, LenientParsing());
  if (error) throw JsonError("", "is not JSON: " + error.message());
  return FromJson<T>(value);
}

}  // namespace bottega::sdk
