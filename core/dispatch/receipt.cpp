#include "core/dispatch/receipt.hpp"

#include <fmt/core.h>

#include "core/system/json_file.hpp"

namespace bottega {

std::string RunName(int number, const std::string& role) {
  return fmt::format("{:03}-{}", number, role);
}

std::optional<Receipt> ReadReceipt(const fs::path& run_dir) {
  return ReadStored<Receipt>(run_dir / "run.json");
}

void WriteReceipt(const fs::path& run_dir, const Receipt& receipt) {
  if (receipt.failure) {
    const json::object error = WithVersion(sdk::ToJson(*receipt.failure), Receipt::kVersion);
    WriteFile(run_dir / "error.json", Pretty(error));
  }
  WriteStored(run_dir / "run.json", receipt);
}

std::string ReadFinalMessage(const fs::path& run_dir) { return ReadBytes(run_dir / "output.md"); }

void WriteFinalMessage(const fs::path& run_dir, const std::string& message) {
  // Synced, or a power cut could leave a receipt that says "ok" beside an empty message.
  WriteFile(run_dir / "output.md", message, Durability::kSynced);
}

}  // namespace bottega
