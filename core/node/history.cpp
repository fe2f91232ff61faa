#include "core/node/history.hpp"

namespace bottega {
namespace {

struct Stamp {
  std::string at;
  std::string scenario;
};
BOOST_DESCRIBE_STRUCT(Stamp, (), (at, scenario))

}  // namespace

History::History(const fs::path& directory, Reporter& reporter,
                 const std::function<void(const StoredEvent&)>& visit, Durability durability)
    : journal_(FileIn(directory), durability), reporter_(reporter) {
  journal_.Read([&](const std::string& type, const json::value& fields) {
    const auto stamp = sdk::FromJson<Stamp>(fields);
    visit({type, fields, stamp.at, stamp.scenario});
  });
}

void History::Append(const char* type, json::value fields, EpochSeconds time,
                     const std::string& scenario) {
  if (!scenario.empty()) fields.as_object()["scenario"] = scenario;
  journal_.WarnIfTorn(reporter_);
  journal_.Append(type, fields, time);
}

}  // namespace bottega
