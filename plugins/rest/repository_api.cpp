#include "rest/repository_api.hpp"

namespace bottega::rest {

std::string OwnerOf(const sdk::Remote& remote) {
  // A forge may be served below a prefix, so these are the last two parts.
  const std::string above = remote.path.substr(0, remote.path.rfind('/'));
  return above.substr(above.rfind('/') + 1);
}

std::string RepositoryPath(const sdk::Remote& remote) {
  const std::size_t slash = remote.path.rfind('/');
  if (remote.host.empty() || slash == std::string::npos) {
    throw sdk::Error(BOTTEGA_INVALID, remote.url + " does not name a repository on a forge",
                     "correct the remote, or \"forge\" in bottega.json");
  }
  return "repos/" + PercentEncoded(OwnerOf(remote)) + "/" +
         PercentEncoded(remote.path.substr(slash + 1));
}

std::string CheckedNumber(const std::string& id) {
  if (!id.empty() && id.find_first_not_of("0123456789") == std::string::npos) return id;
  throw sdk::Error(BOTTEGA_NOT_FOUND, "\"" + id + "\" is not a number", "give the number alone");
}

sdk::Strings LabelsIn(JsonView row) {
  sdk::Strings labels;
  for (const JsonView label : row["labels"].items()) labels.push_back(label["name"].string());
  return labels;
}

void ChangeLabels(RepositoryApi& api, const std::string& number, const sdk::Strings& add,
                  const sdk::Strings& remove) {
  const std::string path = api.Path("/issues/" + number + "/labels");
  if (!add.empty())
    api.client().Send("POST", path, json::object{{"labels", api.LabelReferences(add)}});
  for (const std::string& name : remove) {
    const std::string label = api.LabelInPath(name);
    if (label.empty()) continue;
    try {
      api.client().Send("DELETE", std::string(path).append("/").append(label));
    } catch (const HttpError& error) {
      if (error.status() != BOTTEGA_NOT_FOUND) throw;
    }
  }
}

}  // namespace bottega::rest
