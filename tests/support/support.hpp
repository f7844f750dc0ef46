#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mainspring/dispatch.hpp>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace ms = mainspring;
using namespace std::chrono_literals;

/// Only a hung test ever waits this long.
inline constexpr ms::Duration patience = 30s;

/// Opens once, for any number of waiters. The queues know nothing of it.
class Latch {
 public:
  void open();
  /// Fails the test if it stays shut.
  void wait();
  [[nodiscard]] bool is_open();

 private:
  std::mutex mutex_;
  std::condition_variable opened_;
  bool open_ = false;
};

/// Whether `holds` comes true before the test's patience ends.
[[nodiscard]] bool eventually(const std::function<bool()>& holds);

/// Notes from any thread, in order.
class Journal {
 public:
  void add(std::string note);
  /// Joined by spaces.
  [[nodiscard]] std::string text() const;

 private:
  mutable std::mutex mutex_;
  std::string text_;
};

/// Takes both logs while it lives.
class LogCapture {
 public:
  LogCapture();
  ~LogCapture();
  [[nodiscard]] std::string text() const;

 private:
  std::shared_ptr<Journal> lines_ = std::make_shared<Journal>();
};

/// Takes the exceptions that nothing waits for, while it lives.
class FailureCapture : public Journal {
 public:
  FailureCapture();
  ~FailureCapture();
};

/// The message of the `E` that `call` throws, or "no exception".
template <class E = ms::UsageError, class Call>
std::string message_of(Call call) {
  try {
    call();
  } catch (const E& error) {
    return error.what();
  }
  return "no exception";
}

testing::AssertionResult contains(const std::string& text, const std::string& part);
