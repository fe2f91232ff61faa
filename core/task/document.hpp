// task.md. Edits splice the text, so all else in it stays as the user wrote it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/markdown/outline.hpp"
#include "core/system/text.hpp"

namespace bottega::task {

/// The sections, in their order.
enum class Part {
  kRequest,
  kQuestions,
  kOverview,
  kImplementation,
  kTesting,
  kToDo,
  kDocs,
  kCommit,
  kFindings,
  kVerdict,
};

std::string TitleOf(Part part);
/// Whatever the case, spacing or numbering of the title.
std::optional<Part> PartTitled(std::string_view title);

struct Item {
  std::string id;  ///< "T3". Empty before approval.
  bool ticked = false;
  std::size_t mark = 0;
  std::string words;  ///< Its first line.
};

class Document {
 public:
  /// Takes the text as it is saved, with any line ends and byte-order mark.
  explicit Document(std::string_view saved);

  /// With the line ends and the mark that it came with.
  std::string Saved() const;
  bool IsSavedAs(std::string_view saved) const;
  /// With "\n" line ends.
  const std::string& text() const { return text_; }

  bool Has(Part part) const { return Find(part).has_value(); }
  /// The text under the heading; empty if there is none.
  std::string Body(Part part) const;
  /// The parts whose headings are there, in the order of the text and with any repeats.
  std::vector<Part> Parts() const;

  /// Replaces the part's body, or adds the part in its place. `body` must be safe to embed.
  void Set(Part part, std::string_view body);
  void Remove(Part part);

  std::vector<Item> Items() const;
  void Tick(const Strings& ids, bool ticked);
  /// Numbers the items that have no id, above `highest` and above every id in use. Gives the new
  /// highest.
  int AssignIds(int highest);

  /// What approval covers: all above the findings, without ticks and trailing space.
  std::string Plan() const;

 private:
  struct Section {
    std::optional<Part> part;
    std::size_t begin = 0;
    std::size_t body = 0;
    std::size_t end = 0;
    bool is_underlined = false;
  };

  std::optional<Section> Find(Part part) const;
  std::size_t PlaceFor(Part part) const;
  void Splice(std::size_t begin, std::size_t end, std::string_view replacement);
  /// For a text that is unchanged before `changed`.
  void Reread(std::size_t changed);
  void WidenBoxes(const std::vector<std::size_t>& narrow);
  /// Those of `marks` that are in the to-do list.
  std::span<const std::size_t> InToDoList(const std::vector<std::size_t>& marks) const;

  std::string text_;
  std::string line_end_ = "\n";
  bool has_mark_ = false;
  std::vector<Section> sections_;
  std::vector<std::size_t> boxes_;  ///< The offset of what stands between each checkbox's brackets.
};

}  // namespace bottega::task
