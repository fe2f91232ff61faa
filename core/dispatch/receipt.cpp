#include "core/dispatch/receipt.hpp"

#include <charconv>

#include <fmt/core.h>

#include "core/system/json_file.hpp"

namespace bottega {

std::string RunName(int number, const std::string& role) {
  return fmt::format("{:03}-{}", number, role);
}

int RunNumberOf(const fs::path& run_dir) {
  const std::string name = run_dir.filename();
  int number = 0;
  std::from_chars(name.data(), name.data() + name.size(), number);
  return number;
}

int NextRunNumber(const fs::path& runs_dir) {
  int highest = 0;
  for (const fs::path& run_dir : ListDirectory(runs_dir))
    highest = std::max(highest, RunNumberOf(run_dir));
  return highest + 1;
}

std::string OutcomeOf(const Receipt& receipt) {
  if (receipt.failure) return receipt.failure->reason;
  if (receipt.status != RunStatus::kOk) return "running";
  return receipt.signal ? receipt.signal->signal : "done";
}

engine::WorkFinished WorkIn(const Receipt& receipt, int run) {
  engine::WorkFinished finished{.worker = receipt.role,
                                .run = run,
                                .subject = receipt.after.value_or(receipt.before).tree,
                                .failure = receipt.failure,
                                .cost_usd = receipt.cost_usd,
                                .duration_ms = receipt.duration_ms};
  if (receipt.failure || !receipt.signal) return finished;
  finished.signal = receipt.signal->signal;
  finished.reason = receipt.signal->reason;
  finished.accepts = receipt.signal->accept;
  return finished;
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

std::string ReadFinalMessage(const fs::path& run_dir) {
  return fs::exists(run_dir / "output.md") ? ReadBytes(run_dir / "output.md") : "";
}

void WriteFinalMessage(const fs::path& run_dir, const std::string& message) {
  // Synced, or a power cut could leave a receipt that says "ok" beside an empty message.
  WriteFile(run_dir / "output.md", message, Durability::kSynced);
}

}  // namespace bottega
