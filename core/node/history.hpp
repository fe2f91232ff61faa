// The journal in which a task, a story or a campaign's node keeps its events.
#pragma once

#include <variant>

#include "core/system/journal.hpp"

namespace bottega {

/// An event as it is stored.
struct StoredEvent {
  const std::string& type;
  const json::value& fields;
  std::string at;
  std::string scenario;  ///< In a story's history: the one that the event is about, if any.

  /// The alternative of `Event` that has this type. Throws sdk::JsonError.
  template <class Event>
  Event As() const {
    std::optional<Event> read;
    using Types = boost::mp11::mp_transform<std::type_identity, Event>;
    boost::mp11::mp_for_each<Types>([&]<class T>(std::type_identity<T>) {
      if (type == T::kType) read = sdk::FromJson<T>(fields);
    });
    if (!read) throw sdk::JsonError("type", "cannot be \"" + type + '"');
    return *read;
  }
};

class History {
 public:
  static fs::path FileIn(const fs::path& directory) { return directory / "journal.jsonl"; }

  /// Shows `visit` each event so far. Take the node's lock first if anything is to be added.
  History(const fs::path& directory, Reporter& reporter,
          const std::function<void(const StoredEvent&)>& visit,
          Durability durability = Durability::kSynced);

  template <class Event>
  void Add(const Event& event, EpochSeconds time, const std::string& scenario = {}) {
    std::visit([&]<class T>(const T& one) { Append(T::kType, sdk::ToJson(one), time, scenario); },
               event);
  }

  /// In bytes.
  std::size_t size() const { return journal_.size(); }

 private:
  void Append(const char* type, json::value fields, EpochSeconds time, const std::string& scenario);

  Journal journal_;
  Reporter& reporter_;
};

}  // namespace bottega
