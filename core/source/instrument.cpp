#include "core/source/instrument.hpp"

#include "core/config/template.hpp"
#include "core/system/hash.hpp"

namespace bottega::source {
namespace {

constexpr std::string_view kCodeVariable = "{{code}}";

std::string Escaped(const Language& language, const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    const std::string plain(1, letter);
    escaped += language.escapes.contains(plain) ? language.escapes.at(plain) : plain;
  }
  return escaped;
}

class Editor {
 public:
  /// Probes have numbers below `count`.
  Editor(const SourceFile& file, const fs::path& folder, std::size_t count)
      : file_(file), language_(*file.language) {
    constexpr std::size_t kFileDigits = 8;
    values_ = {{"folder", Escaped(language_, folder)},
               {"file", Sha256(file.path).substr(0, kFileDigits)},
               {"count", std::to_string(count)}};
    edits_.push_back({file.outline.prelude_at, Order::kPrelude, 0, Filled(language_.prelude)});
  }

  void AddProbe(const Statement& statement, std::size_t number) {
    SetProbe(number);
    const std::string& placement = language_.placements.at(statement.placement);
    const std::size_t code_at = placement.find(kCodeVariable);
    const Span& span = statement.probed;
    const auto depth = static_cast<std::ptrdiff_t>(statement.depth);
    edits_.push_back({span.begin, Order::kOpens, depth, Filled(placement.substr(0, code_at))});
    edits_.push_back({span.end, Order::kCloses, -depth,
                      Filled(placement.substr(code_at + kCodeVariable.size()))});
  }

  void Replace(const Span& span, const std::string& text) {
    edits_.push_back({span.begin, Order::kReplaces, 0, text, span.size()});
  }

  void ReplaceBody(const Span& span, const std::string& replacement) {
    SetProbe(kMutantProbe);
    const std::string_view code = span.In(file_.text);
    values_["code"] = code;
    values_["inside"] = code.size() < 2 ? "" : code.substr(1, code.size() - 2);
    Replace(span, Filled(replacement));
  }

  std::string Finish() {
    std::ranges::sort(
        edits_, {}, [](const Edit& edit) { return std::tuple(edit.at, edit.order, edit.nesting); });
    std::string text;
    std::size_t copied = 0;
    for (const Edit& edit : edits_) {
      if (edit.at > copied) text.append(file_.text, copied, edit.at - copied);
      text += edit.text;
      copied = std::max(copied, edit.at + edit.removed);
    }
    return text.append(file_.text, copied) + Filled(language_.appendix);
  }

 private:
  /// Of edits at the same place.
  enum class Order { kCloses, kPrelude, kOpens, kReplaces };
  struct Edit {
    std::size_t at;
    Order order;
    std::ptrdiff_t nesting;
    std::string text;
    std::size_t removed = 0;
  };

  void SetProbe(std::size_t number) {
    values_["number"] = std::to_string(number);
    values_["probe"] = Filled(language_.probe);
  }

  std::string Filled(const std::string& text) const {
    return Template(text, "the language " + language_.name).Fill(values_);
  }

  const SourceFile& file_;
  const Language& language_;
  Template::Values values_;
  std::vector<Edit> edits_;
};

}  // namespace

std::string WithProbes(const SourceFile& file, const std::vector<Probe>& probes,
                       const fs::path& folder) {
  if (probes.empty()) return file.text;
  Editor editor(file, folder, std::ranges::max(probes, {}, &Probe::number).number + 1);
  for (const Probe& probe : probes)
    editor.AddProbe(file.outline.statements.at(probe.statement), probe.number);
  return editor.Finish();
}

std::string WithMutation(const SourceFile& file, const Statement& statement,
                         const Mutation& mutation, const fs::path& folder) {
  Editor editor(file, folder, kMutantProbe + 1);
  editor.AddProbe(statement, kMutantProbe);
  editor.Replace(mutation.span, mutation.replacement);
  return editor.Finish();
}

std::string WithEmptyBody(const SourceFile& file, const Function& function, const EmptyBody& body,
                          const fs::path& folder) {
  Editor editor(file, folder, kMutantProbe + 1);
  editor.ReplaceBody(function.body, body.text);
  return editor.Finish();
}

}  // namespace bottega::source
