#include "core/atdd/pipeline.hpp"
#include "core/campaign/manifest.hpp"
#include "core/config/config.hpp"
#include "core/config/pins.hpp"
#include "core/config/settings.hpp"
#include "support/schema_writer.hpp"

namespace bottega {
namespace {

SchemaWriter WriterOfFile(const std::string& title, const std::string& page) {
  return {title, "The manual's page " + page + " says what each key means."};
}

TEST(SchemasTest, SayWhatTheSettingsSay) {
  ExpectSchemasIn(
      "schemas",
      {{"config.schema.json", WriterOfFile("bottega's config.json", "configuration.md")
                                  .OfFile<Config>({{"config", {"profiles", "roles"}},
                                                   {"profile", {"harness", "model", "effort"}}})},
       {"bottega.schema.json", WriterOfFile("bottega.json", "configuration.md").OfFile<Settings>()},
       {"atdd-pipeline.schema.json",
        WriterOfFile(".atdd-pipeline.json", "atdd.md").OfFile<atdd::Pipeline>()},
       {"pipeline.schema.json",
        WriterOfFile(".bottega/pipeline.json", "campaigns.md")
            .OfFile<campaign::Manifest>({{"manifest", {"routes", "steps"}}})},
       {"lock.schema.json", WriterOfFile("bottega.lock", "pinning.md").OfFile<PinFile>()}});
}

}  // namespace
}  // namespace bottega
