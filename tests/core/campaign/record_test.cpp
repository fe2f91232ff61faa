#include "core/campaign/record.hpp"

#include <bottega/json.hpp>
#include <gmock/gmock.h>

namespace bottega::campaign {
namespace {

Record RecordAtReview() {
  Record record;
  record.entry_route = EntryRoute::kTask;
  record.delivery = DeliveryMode::kDirect;
  record.target = "shop";
  record.Apply(engine::Entered{"review"}, 0);
  return record;
}

TEST(NodeRecord, ADirectPushOfVersion1IsNoPullRequest) {
  Record record = RecordAtReview();
  record.progress.pull = Proposed{0, "", "commit", "tree"};
  record.progress.last_runs = {{"implement", 2}, {"review", 3}};
  sdk::Variables fields = ChangesFor({}, record);
  fields["pipeline.version"] = "1";
  const Progress progress = ReadEntry({.fields = fields}).record.progress;
  EXPECT_FALSE(progress.pull);
  EXPECT_EQ(progress.push.value_or(Pushed{}).commit, "commit");
  EXPECT_EQ(progress.highest_run, 3);
}

TEST(NodeRecord, ItComesBackFromItsFieldsAndIsThenUnchanged) {
  const sdk::Variables fields = ChangesFor({}, RecordAtReview());
  EXPECT_THAT(fields, testing::IsSupersetOf(sdk::Variables{{"pipeline.version", "2"},
                                                           {"pipeline.step", "review"},
                                                           {"pipeline.entry_route", "task"},
                                                           {"pipeline.delivery", "direct"},
                                                           {"pipeline.target", "shop"}}));
  const Entry entry = ReadEntry({.fields = fields});
  EXPECT_EQ(entry.damage, "");
  EXPECT_THAT(ChangesFor(fields, entry.record), testing::IsEmpty());
}

TEST(NodeRecord, OnlyWhatDiffersFromTheDefaultIsWritten) {
  Record record = RecordAtReview();
  record.progress.position.passed["generate-spec"] = "";
  record.progress.position.floors["tests"] = {.floor = "tests", .answer = engine::Answer::kRefuse};
  const sdk::Variables fields = ChangesFor({}, record);
  EXPECT_THAT(fields.at("pipeline.progress"), testing::Not(testing::HasSubstr("\"findings\"")));
  EXPECT_EQ(sdk::Encode(ReadEntry({.fields = fields}).record.progress.position),
            sdk::Encode(record.progress.position));
}

TEST(NodeRecord, AFieldThatWasEditedIsDamage) {
  for (const char* name : {"pipeline.step", "pipeline.delivery", "pipeline.progress"}) {
    sdk::Variables fields = ChangesFor({}, RecordAtReview());
    fields[name] = "deliver";
    EXPECT_NE(ReadEntry({.fields = fields}).damage, "") << name;
  }
}

TEST(NodeRecord, AnOutlineDropsThePastAndKeepsWhereTheNodeStands) {
  sdk::Variables fields = ChangesFor({}, RecordAtReview());
  fields[kStagedDelivery] = "pr";
  const Entry outline = Outlined(ReadEntry({.body = "Long.", .fields = fields}));
  EXPECT_EQ(outline.record.step(), "review");
  EXPECT_EQ(outline.record.target, "shop");
  EXPECT_EQ(outline.Staged().delivery, DeliveryMode::kPr);
  EXPECT_EQ(outline.issue.fields.size(), 1U);
  EXPECT_EQ(outline.issue.body, "");
  EXPECT_THAT(outline.record.log, testing::IsEmpty());
}

TEST(NodeRecord, ALongHistoryKeepsItsEndAndFitsInAComment) {
  Record record = RecordAtReview();
  for (int line = 0; line < 1000; ++line) record.Apply(Remarked{std::string(1000, 'x')}, 0);
  record.Apply(Remarked{"the last"}, 0);
  const std::string log = ChangesFor({}, record).at("pipeline.log");
  EXPECT_LT(log.size(), 15000U);
  EXPECT_THAT(log, testing::HasSubstr("the last"));
}

}  // namespace
}  // namespace bottega::campaign
