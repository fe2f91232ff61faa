#include <bottega/forge.hpp>
#include <bottega/harness.hpp>
#include <bottega/tracker.hpp>

#include "support/schema_writer.hpp"

namespace bottega {
namespace {

SchemaWriter WriterFor(const std::string& title, const std::string& header) {
  return {title,
          "The payloads of each call are CALL.request and CALL.reply in $defs, or error when it "
          "fails. An absent key and a null both mean the default. <bottega/" +
              header + "> says what each key means."};
}

std::map<std::string, std::string> SchemaFiles() {
  return {{"host.schema.json", WriterFor("What the host lends", "common.hpp")
                                   .Call<sdk::RunRequest, sdk::RunResult>("run")
                                   .OfCalls()},
          {"harness-1.schema.json", WriterFor(BOTTEGA_HARNESS_1, "harness.hpp")
                                        .Call<sdk::ProbeRequest, sdk::Probe>("probe")
                                        .Call<sdk::LaunchRequest, sdk::Launch>("begin")
                                        .Call<sdk::Exit, sdk::Result>("finish")
                                        .OfCalls()},
          {"forge-1.schema.json",
           WriterFor(BOTTEGA_FORGE_1, "forge.hpp").Methods(sdk::ForgeRequests{}).OfCalls()},
          {"tracker-1.schema.json",
           WriterFor(BOTTEGA_TRACKER_1, "tracker.hpp").Methods(sdk::TrackerRequests{}).OfCalls()}};
}

TEST(SchemasTest, SayWhatThePayloadsSay) { ExpectSchemasIn("sdk/schemas", SchemaFiles()); }

}  // namespace
}  // namespace bottega
