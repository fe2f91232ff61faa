// The JSON Schemas in the tree are written from the structs. After changing one, run:
//   BOTTEGA_UPDATE_SCHEMAS=1 ./dev test -R unit
#pragma once

#include <boost/core/demangle.hpp>
#include <gtest/gtest.h>

#include "core/system/environment.hpp"
#include "core/system/json_file.hpp"
#include "core/system/text.hpp"

namespace bottega {

/// As plugin.h spells it: LaunchRequest is "launch-request".
template <class T>
std::string PayloadName() {
  if (std::is_same_v<T, sdk::Problem>) return "error";
  const std::string qualified = boost::core::demangle(typeid(T).name());
  std::string name;
  for (const char letter : qualified.substr(qualified.rfind(':') + 1)) {
    if (std::isupper(letter) != 0 && !name.empty()) name += '-';
    name += letter;
  }
  return Lowercase(name);
}

/// The schema of one interface, or of one file. It follows the cases of sdk::ToJson.
class SchemaWriter {
 public:
  SchemaWriter(std::string title, std::string description)
      : title_(std::move(title)), description_(std::move(description)) {}

  /// For a file that people edit, in which bottega refuses an unknown key.
  template <class Settings>
  std::string OfFile(std::map<std::string, Strings> required = {}) {
    required_ = std::move(required);
    is_strict_ = true;
    Define<Settings>();
    json::object schema = Heading();
    json::object top = payloads_.extract(PayloadName<Settings>()).mapped();
    top["properties"].as_object()["$schema"] = json::object{{"type", "string"}};
    schema.insert(top.begin(), top.end());
    for (const auto& [name, part] : payloads_) calls_[name] = part;
    schema["$defs"] = calls_;
    return Pretty(schema);
  }

  template <class Request, class Reply>
  SchemaWriter& Call(const std::string& name) {
    calls_[name + ".request"] = SchemaOf<Request>();
    calls_[name + ".reply"] = SchemaOf<Reply>();
    return *this;
  }

  template <class... Requests>
  SchemaWriter& Methods(boost::mp11::mp_list<Requests...> /*requests*/) {
    (Call<Requests, typename Requests::Reply>(Requests::kMethod), ...);
    return *this;
  }

  std::string OfCalls() {
    SchemaOf<sdk::Problem>();
    for (const auto& [name, payload] : payloads_) calls_[name] = payload;
    json::object schema = Heading();
    schema["$defs"] = calls_;
    return Pretty(schema);
  }

 private:
  json::object Heading() const {
    return {{"$schema", "https://json-schema.org/draft/2020-12/schema"},
            {"title", title_},
            {"description", description_}};
  }

  template <class T>
  json::object SchemaOf() {
    namespace kind = sdk::detail;
    if constexpr (std::is_same_v<T, sdk::RawJson>) {
      return {{"type", "object"}};
    } else if constexpr (std::is_same_v<T, bool>) {
      return {{"type", "boolean"}};
    } else if constexpr (std::is_arithmetic_v<T>) {
      return {{"type", std::is_integral_v<T> ? "integer" : "number"}};
    } else if constexpr (std::is_enum_v<T>) {
      json::array names;
      boost::mp11::mp_for_each<boost::describe::describe_enumerators<T>>(
          [&](auto enumerator) { names.emplace_back(sdk::NameOf(enumerator.value)); });
      return {{"enum", names}};
    } else if constexpr (kind::Text<T>) {
      return {{"type", "string"}};
    } else if constexpr (kind::Optional<T>) {
      return SchemaOf<typename T::value_type>();
    } else if constexpr (kind::Map<T>) {
      json::object value = SchemaOf<typename T::mapped_type>();
      // "judge": null is how a file says that it has none.
      if (is_strict_ && value.contains("type")) value = KeyOf(value, nullptr);
      return {{"type", "object"}, {"additionalProperties", value}};
    } else if constexpr (kind::List<T>) {
      return {{"type", "array"}, {"items", SchemaOf<typename T::value_type>()}};
    } else {
      Define<T>();
      return {{"$ref", "#/$defs/" + PayloadName<T>()}};
    }
  }

  template <class T>
  void Define() {
    const json::object defaults = sdk::ToJson(T{}).as_object();
    json::object properties;
    sdk::detail::ForEachMember<T>([&](auto member) {
      using Member = std::remove_cvref_t<decltype(std::declval<T&>().*member.pointer)>;
      const bool is_command = std::string_view(member.name).ends_with("_cmd");
      const json::object schema = SchemaOf<Member>();
      properties[member.name] = is_command ? schema : KeyOf(schema, defaults.at(member.name));
    });
    json::object schema{{"type", "object"}, {"properties", properties}};
    // The one key that the host cannot do without.
    if (properties.contains("argv")) {
      schema["required"] = json::array{"argv"};
      schema["properties"].at("argv") = SchemaOf<Strings>();
      schema["properties"].at("argv").as_object()["minItems"] = 1;
    }
    if (required_.contains(PayloadName<T>()))
      schema["required"] = sdk::ToJson(required_.at(PayloadName<T>()));
    if (is_strict_) schema["additionalProperties"] = false;
    payloads_[PayloadName<T>()] = schema;
  }

  /// Any key but a command may be null. A default that is not simply empty is stated.
  static json::object KeyOf(json::object schema, const json::value& fallback) {
    if (schema.contains("$ref")) {
      return {{"anyOf", json::array{schema, json::object{{"type", "null"}}}}};
    }
    if (schema.contains("enum")) schema["enum"].as_array().emplace_back(nullptr);
    if (schema.contains("type")) schema["type"] = json::array{schema["type"], "null"};
    if (!Has(Strings{"null", "false", "0", "\"\"", "[]", "{}"}, json::serialize(fallback))) {
      schema["default"] = fallback;
    }
    return schema;
  }

  std::string title_;
  std::string description_;
  bool is_strict_ = false;
  std::map<std::string, Strings> required_;
  json::object calls_;
  std::map<std::string, json::object> payloads_;
};

/// `files` are all that `folder`, from the project's root, should hold.
inline void ExpectSchemasIn(const fs::path& folder,
                            const std::map<std::string, std::string>& files) {
  const fs::path directory = fs::path(BOTTEGA_SOURCE_DIR) / folder;
  for (const auto& [name, text] : files) {
    if (GetVariable("BOTTEGA_UPDATE_SCHEMAS")) WriteFile(directory / name, text);
    EXPECT_TRUE(ReadText(directory / name) == text)
        << name << " is out of date; run: BOTTEGA_UPDATE_SCHEMAS=1 ./dev test -R unit";
  }
  EXPECT_EQ(ListDirectory(directory).size(), files.size());
}

}  // namespace bottega
