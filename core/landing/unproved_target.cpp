#include "core/landing/unproved_target.hpp"

#include "core/system/json_file.hpp"

namespace bottega {
namespace {

struct BatchUnderWay {
  static constexpr int kVersion = 1;
  std::string began_at;
};
BOOST_DESCRIBE_STRUCT(BatchUnderWay, (), (began_at))

}  // namespace

UnprovedTarget::UnprovedTarget(const Session& session, const std::string& target)
    : git_(session.repository().git()), file_(session.LaneFile(target, ".json")) {}

std::string UnprovedTarget::LastProved(const std::string& tip) const {
  const auto batch = ReadStored<BatchUnderWay>(file_);
  return batch && git_.IsAncestor(batch->began_at, tip) ? batch->began_at : tip;
}

void UnprovedTarget::Begin(const std::string& tip) const {
  WriteStored(file_, BatchUnderWay{LastProved(tip)}, Durability::kSynced);
}

}  // namespace bottega
