#include "support/support.hpp"

#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

void Latch::open() {
  const std::lock_guard lock{mutex_};
  open_ = true;
  opened_.notify_all();
}

void Latch::wait() {
  std::unique_lock lock{mutex_};
  if (!opened_.wait_for(lock, patience, [this] { return open_; }))
    ADD_FAILURE() << "It never opened.";
}

bool Latch::is_open() {
  const std::lock_guard lock{mutex_};
  return open_;
}

bool eventually(const std::function<bool()>& holds) {
  const ms::TimePoint deadline = ms::Clock::now() + patience;
  for (ms::Duration pause = 50us; !holds(); pause = std::min<ms::Duration>(2 * pause, 5ms)) {
    if (ms::Clock::now() > deadline) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

void Journal::add(std::string note) {
  const std::lock_guard lock{mutex_};
  text_ += (text_.empty() ? "" : " ") + std::move(note);
}

std::string Journal::text() const {
  const std::lock_guard lock{mutex_};
  return text_;
}

LogCapture::LogCapture() {
  struct Sink final : spdlog::sinks::base_sink<std::mutex> {
    void sink_it_(const spdlog::details::log_msg& message) override {
      spdlog::memory_buf_t line;
      formatter_->format(message, line);
      lines->add({line.data(), line.size()});
    }
    void flush_() override {}
    std::shared_ptr<Journal> lines;
  };
  const auto sink = std::make_shared<Sink>();
  sink->lines = lines_;
  ms::log::set_sinks({sink});
}

LogCapture::~LogCapture() {
  ms::log::set_sinks({std::make_shared<spdlog::sinks::stderr_sink_mt>()});
}

std::string LogCapture::text() const { return lines_->text(); }

FailureCapture::FailureCapture() {
  ms::set_exception_handler([this](const std::exception_ptr& error) { add(ms::describe(error)); });
}

FailureCapture::~FailureCapture() { ms::set_exception_handler({}); }

testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}
