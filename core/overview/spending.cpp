#include "core/overview/spending.hpp"

#include <fmt/core.h>

#include "core/system/amounts.hpp"

namespace bottega::overview {
namespace {

Sum& SumNamed(std::vector<Sum>& sums, const std::string& name) {
  const auto found = std::ranges::find(sums, name, &Sum::name);
  return found != sums.end() ? *found : sums.emplace_back(Sum{.name = name});
}

/// "opus" is asked for, and a model with a full name answers.
const std::string& ModelOf(const Receipt& receipt) {
  return receipt.models_reported.size() == 1 ? receipt.models_reported.front()
                                             : receipt.model_requested;
}

}  // namespace

void Sum::Add(const Receipt& receipt) {
  ++dispatches;
  duration_ms += receipt.duration_ms;
  if (receipt.usage) (usage ? *usage : usage.emplace()) += *receipt.usage;
  if (receipt.cost_usd) {
    cost_usd = cost_usd.value_or(0) + *receipt.cost_usd;
  } else {
    ++without_cost;
  }
}

Spending SpendingOf(const std::vector<NamedWork>& works, EpochSeconds since) {
  const std::string earliest = IsoTime(since);
  Spending spending;
  for (const NamedWork& work : works) {
    WorkSum own{{.name = work.id}, work.kind};
    std::vector<NamedWork> parts = ScenariosOf(work);
    parts.insert(parts.begin(), work);
    for (const NamedWork& part : parts) {
      for (const auto& [directory, receipt] : RunsOf(part)) {
        if (receipt.harness.empty()) continue;  // bottega died before it started the agent.
        if (receipt.started_at < earliest) continue;
        if (part.id == work.id) own.title = receipt.title;
        own.last_at = std::max(own.last_at, receipt.started_at);
        own.Add(receipt);
        spending.total.Add(receipt);
        SumNamed(spending.by_role, receipt.role).Add(receipt);
        SumNamed(spending.by_model, ModelOf(receipt)).Add(receipt);
      }
    }
    if (own.dispatches > 0) spending.by_task.push_back(own);
  }
  return spending;
}

Strings ExpenseOf(const Receipt& receipt) {
  Strings expense{DurationText(receipt.duration_ms)};
  if (receipt.usage) expense.push_back(CountText(TokensIn(*receipt.usage)) + " tokens");
  expense.push_back(receipt.cost_usd ? MoneyText(receipt.cost_usd) : "cost unknown");
  return expense;
}

std::string CostText(const Sum& sum) {
  if (!sum.cost_usd || sum.without_cost == 0) return MoneyText(sum.cost_usd);
  return fmt::format("{} + {} unknown", MoneyText(sum.cost_usd), sum.without_cost);
}

Strings CellsOf(const Sum& sum) {
  const auto tokens = [&](std::int64_t sdk::Usage::* kind) {
    return sum.usage ? CountText(*sum.usage.*kind) : "-";
  };
  return {sum.name,
          std::to_string(sum.dispatches),
          DurationText(sum.duration_ms),
          tokens(&sdk::Usage::input_tokens),
          tokens(&sdk::Usage::cached_input_tokens),
          tokens(&sdk::Usage::output_tokens),
          CostText(sum)};
}

Strings HeadingsOfSums(const std::string& first) {
  return {first, "runs", "time", "input", "cached", "output", "cost"};
}

}  // namespace bottega::overview
