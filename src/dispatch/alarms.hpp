#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "mainspring/core/detail/sync.hpp"

namespace mainspring::detail {

class Alarm;
using AlarmTable = std::multimap<TimePoint, std::shared_ptr<Alarm>>;

class Alarm {
 public:
  virtual ~Alarm() = default;
  /// Runs on the timer thread, so it must be brief.
  virtual void ring() noexcept = 0;
  /// Its clock is gone, and it will never ring.
  virtual void abandon() noexcept {}

 private:
  friend class Alarms;
  // Guarded by the mutex of `Alarms`.
  bool set_ = false;
  AlarmTable::iterator place_;
  AlarmTable::node_type spare_;  // Lets a repeating timer go on without allocating.
};

/// A table of alarms on one clock: the real one, which the timer thread serves, or a manual one.
class Alarms {
 public:
  /// The real ones. Starts the thread on first use, or throws `PlatformError`. It sleeps until the
  /// earliest alarm, and for good if there is none.
  static Alarms& instance();
  /// Those of the living `ManualClock`, else a replay's if that is asked for, else the real ones.
  static std::shared_ptr<Alarms> for_new_timer(bool in_replay);

  /// A replay's clock runs like the real one, and also skips ahead. This is how long it is until
  /// its next alarm, if it has any.
  [[nodiscard]] static std::optional<Duration> until_next_in_replay();
  /// Rings the alarms that come due.
  static void skip(Duration time) noexcept;

  /// Whether the caller is the timer thread.
  [[nodiscard]] static bool is_timer_thread() noexcept;

  explicit Alarms(std::optional<TimePoint> manual_start)
      : manual_(manual_start.has_value()), manual_now_(manual_start.value_or(TimePoint{})) {}

  [[nodiscard]] TimePoint now() const noexcept {
    return manual_ ? manual_now_.load() : Clock::now() + ahead();
  }
  [[nodiscard]] Duration ahead() const noexcept { return skips_ ? skipped_.load() : Duration{}; }
  void set_now(TimePoint time) noexcept { manual_now_ = time; }

  /// Returns false after `close`.
  bool set(std::shared_ptr<Alarm> alarm, TimePoint time);
  /// For the end of a manual clock: abandons every alarm.
  void close() noexcept;
  void clear(Alarm& alarm) noexcept;
  void call_at(TimePoint time, std::function<void()> fn);

  /// Two threads wake in turn before a timer's task runs. So every real alarm rings early by about
  /// that much, and the task waits out what is left. A task reports here how late it arrived, and
  /// the head start settles where half of them are in time.
  void learn(Duration lateness) noexcept;

  [[nodiscard]] TimePoint earliest();
  /// Removes the earliest alarm if it is due by `time`.
  std::shared_ptr<Alarm> take_due(TimePoint time);

 private:
  static Alarms* start(bool skips);
  [[noreturn]] void serve();
  std::shared_ptr<Alarm> remove(Alarm& alarm) noexcept;

  static inline constinit std::atomic<Duration> skipped_{};
  static inline constinit std::atomic<Alarms*> skipping_{nullptr};

  const bool manual_;
  bool skips_ = false;
  std::atomic<TimePoint> manual_now_;
  std::atomic<Duration> head_start_{std::chrono::microseconds{60}};
  Signal changed_;
  std::mutex mutex_;  // Guards the rest.
  AlarmTable table_;
  bool closed_ = false;
};

}  // namespace mainspring::detail
