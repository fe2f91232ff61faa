// `cost --json` prints these, so their keys are kept for good.
#pragma once

#include "core/overview/named_work.hpp"

namespace bottega::overview {

struct Sum {
  std::string name;
  int dispatches = 0;
  std::optional<sdk::Usage> usage;  ///< Nothing when no dispatch reported any.
  std::optional<double> cost_usd;   ///< Nothing when no harness reported one.
  int without_cost = 0;             ///< Dispatches whose cost is unknown.
  std::int64_t duration_ms = 0;

  void Add(const Receipt& receipt);
};
BOOST_DESCRIBE_STRUCT(Sum, (), (name, dispatches, usage, cost_usd, without_cost, duration_ms))

struct WorkSum : Sum {
  Kind kind = Kind::kTask;
  std::string title;
  std::string last_at;  ///< When its last dispatch began.
};
BOOST_DESCRIBE_STRUCT(WorkSum, (Sum), (kind, title, last_at))

struct Spending {
  Sum total{.name = "total"};
  std::vector<WorkSum> by_task;
  std::vector<Sum> by_role;
  std::vector<Sum> by_model;
};
BOOST_DESCRIBE_STRUCT(Spending, (), (total, by_task, by_role, by_model))

/// From the receipts of the dispatches that began at `since` or later. A story counts with its
/// scenarios.
Spending SpendingOf(const std::vector<NamedWork>& works, EpochSeconds since = 0);

/// One dispatch's time, tokens and cost.
Strings ExpenseOf(const Receipt& receipt);
/// "$1.20", "$1.20 + 2 unknown" or "unknown"
std::string CostText(const Sum& sum);
/// The name, the dispatches, their time, the tokens and the cost.
Strings CellsOf(const Sum& sum);
/// The headings of those, with `first` over the name.
Strings HeadingsOfSums(const std::string& first);

}  // namespace bottega::overview
