#include "core/system/log.hpp"

#include <fcntl.h>

#include <memory>
#include <mutex>

#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "core/system/text.hpp"

namespace bottega {
namespace {

std::mutex logs_mutex;  // One thread may begin a file while others write.
std::unique_ptr<spdlog::logger> screen_log;
std::unique_ptr<spdlog::logger> file_log;

std::unique_ptr<spdlog::logger> MakeLogger(spdlog::sink_ptr sink, const char* pattern) {
  auto logger = std::make_unique<spdlog::logger>("bottega", std::move(sink));
  logger->set_pattern(pattern);
  logger->flush_on(spdlog::level::info);
  // A full disk is reported by the write that matters, not by the log.
  logger->set_error_handler([](const std::string& /*message*/) {});
  return logger;
}

}  // namespace

void LogToStandardError() {
  const std::scoped_lock lock(logs_mutex);
  screen_log = MakeLogger(std::make_shared<spdlog::sinks::stderr_sink_mt>(), "debug: %v");
}

void LogToFile(const std::string& path) {
  spdlog::file_event_handlers handlers;
  handlers.after_open = [](const std::string& /*name*/, std::FILE* file) {
    ::fcntl(::fileno(file), F_SETFD, FD_CLOEXEC);
  };
  const std::scoped_lock lock(logs_mutex);
  try {
    file_log =
        MakeLogger(std::make_shared<spdlog::sinks::basic_file_sink_mt>(path, false, handlers),
                   "%Y-%m-%dT%H:%M:%S.%e %P %v");
  } catch (const spdlog::spdlog_ex&) {
    file_log.reset();
  }
}

bool IsLogging() {
  const std::scoped_lock lock(logs_mutex);
  return screen_log || file_log;
}

void LogLine(const std::string& line) {
  const std::string printable = OneLine(line);
  const std::scoped_lock lock(logs_mutex);
  if (screen_log) screen_log->log(spdlog::level::info, printable);
  if (file_log) file_log->log(spdlog::level::info, printable);
}

}  // namespace bottega
