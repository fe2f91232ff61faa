// One issue as bd lists it, and what bottega keeps in its metadata, which is a stored format.
#pragma once

#include "bd.hpp"

namespace bottega::beads {

/// Each field is a key of the metadata. These keys are the plugin's own.
inline constexpr const char* kKeyKey = "bottega_key";
inline constexpr const char* kFiledKey = "bottega_filed";  ///< bd's own times are in whole seconds.
inline constexpr const char* kMilestoneKey = "bottega_milestone";
inline constexpr const char* kActivityKey = "bottega_activity";
inline constexpr const char* kRestKey = "bottega_rest_of_description";

/// What a column of bd's holds, with room to spare.
inline constexpr std::size_t kMostTextBytes = 60000;

struct Bead {
  sdk::Issue issue;
  std::string status;
  json::object metadata;
  sdk::Variables edges;  ///< The id of each issue that it depends on, and in what way.
  std::pair<std::string, std::int64_t> age;
};

/// Refuses bookkeeping that a later bottega wrote.
Bead BeadFrom(const json::value& row);

/// Puts the fields and the order of the blockers into `metadata`. A key that goes is set to null.
void PutBookkeeping(const sdk::Issue& before, const sdk::Issue& after, json::object& metadata);

/// Gives the description, and puts into `metadata` what does not fit in one.
std::string PutBody(const std::string& body, json::object& metadata);

/// Empty text takes the key out.
void PutText(const char* key, std::string_view text, json::object& metadata);

}  // namespace bottega::beads
