// sdk/schemas is written from the payloads' structs. After changing one, run:
//   BOTTEGA_UPDATE_SCHEMAS=1 ./dev test -R unit
#include <boost/core/demangle.hpp>
#include <bottega/forge.hpp>
#include <bottega/harness.hpp>
#include <bottega/tracker.hpp>
#include <gtest/gtest.h>

#include "core/system/environment.hpp"
#include "core/system/json_file.hpp"
#include "core/system/text.hpp"

namespace bottega {
namespace {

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

/// The schema of one interface. It follows the cases of sdk::ToJson.
class SchemaWriter {
 public:
  SchemaWriter(std::string title, std::string header)
      : title_(std::move(title)), header_(std::move(header)) {
    SchemaOf<sdk::Problem>();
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

  std::string Text() const {
    json::object definitions = calls_;
    for (const auto& [name, schema] : payloads_) definitions[name] = schema;
    return Pretty(
        json::object{{"$schema", "https://json-schema.org/draft/2020-12/schema"},
                     {"title", title_},
                     {"description",
                      "The payloads of each call are CALL.request and CALL.reply in $defs, or "
                      "error when it fails. An absent key and a null both mean the default. "
                      "<bottega/" +
                          header_ + "> says what each key means."},
                     {"$defs", definitions}});
  }

 private:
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
      return {{"type", "object"}, {"additionalProperties", SchemaOf<typename T::mapped_type>()}};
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
      using Member = std::remove_cvref_t<decltype(T{}.*member.pointer)>;
      properties[member.name] = KeyOf(SchemaOf<Member>(), defaults.at(member.name));
    });
    json::object schema{{"type", "object"}, {"properties", properties}};
    // The one key that the host cannot do without.
    if (properties.contains("argv")) {
      schema["required"] = json::array{"argv"};
      schema["properties"].at("argv") = SchemaOf<Strings>();
      schema["properties"].at("argv").as_object()["minItems"] = 1;
    }
    payloads_[PayloadName<T>()] = schema;
  }

  /// Any key may be null. A default that is not simply empty is stated.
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
  std::string header_;
  json::object calls_;
  std::map<std::string, json::object> payloads_;
};

std::map<std::string, std::string> SchemaFiles() {
  return {{"host.schema.json", SchemaWriter("What the host lends", "common.hpp")
                                   .Call<sdk::RunRequest, sdk::RunResult>("run")
                                   .Text()},
          {"harness-1.schema.json", SchemaWriter(BOTTEGA_HARNESS_1, "harness.hpp")
                                        .Call<sdk::ProbeRequest, sdk::Probe>("probe")
                                        .Call<sdk::LaunchRequest, sdk::Launch>("begin")
                                        .Call<sdk::Exit, sdk::Result>("finish")
                                        .Text()},
          {"forge-1.schema.json",
           SchemaWriter(BOTTEGA_FORGE_1, "forge.hpp").Methods(sdk::ForgeRequests{}).Text()},
          {"tracker-1.schema.json",
           SchemaWriter(BOTTEGA_TRACKER_1, "tracker.hpp").Methods(sdk::TrackerRequests{}).Text()}};
}

TEST(SchemasTest, SayWhatTheStructsSay) {
  const fs::path directory = fs::path(BOTTEGA_SOURCE_DIR) / "sdk/schemas";
  const auto files = SchemaFiles();
  for (const auto& [name, text] : files) {
    if (GetVariable("BOTTEGA_UPDATE_SCHEMAS")) WriteFile(directory / name, text);
    EXPECT_TRUE(ReadText(directory / name) == text)
        << name << " is out of date; run: BOTTEGA_UPDATE_SCHEMAS=1 ./dev test -R unit";
  }
  EXPECT_EQ(ListDirectory(directory).size(), files.size());
}

}  // namespace
}  // namespace bottega
