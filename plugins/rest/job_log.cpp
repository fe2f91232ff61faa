#include "rest/job_log.hpp"

#include <bottega/json.hpp>

#include "rest/log_tail.hpp"

namespace bottega::rest {
namespace {

std::string_view WithoutTime(std::string_view line) {
  constexpr std::string_view kShape = "0000-00-00T00:00:00.0000000Z ";
  const auto fits = [](char letter, char shape) {
    return shape == '0' ? letter >= '0' && letter <= '9' : letter == shape;
  };
  const bool has_time = std::ranges::equal(line.substr(0, kShape.size()), kShape, fits);
  return has_time ? line.substr(kShape.size()) : line;
}

}  // namespace

sdk::CheckLog JobLogOf(std::string_view log) {
  log = sdk::WithoutByteOrderMark(log);
  std::string whole;
  std::size_t end_of_error = std::string::npos;
  while (!log.empty()) {
    const std::size_t size = std::min(log.find('\n'), log.size() - 1) + 1;
    const std::string_view line = WithoutTime(log.substr(0, size));
    whole.append(line);
    if (line.starts_with("##[error]")) end_of_error = whole.size();
    log.remove_prefix(size);
  }
  return {.text = TailOf(std::string_view(whole).substr(0, end_of_error)), .whole = whole};
}

}  // namespace bottega::rest
