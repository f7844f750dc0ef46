#include "dispatch/alarms.hpp"

#include "core/os.hpp"
#include "core/threads.hpp"

namespace mainspring::detail {

Alarms& Alarms::instance() {
  static auto* const real = [] {
    auto alarms = std::make_unique<Alarms>(std::nullopt);
    start_thread("timers", [served = alarms.get()] { served->serve(); }).detach();
    return alarms.release();
  }();
  return *real;
}

bool Alarms::set(std::shared_ptr<Alarm> alarm, TimePoint time) {
  std::unique_lock lock{mutex_};
  if (closed_) return false;
  Alarm& entry = *alarm;
  if (entry.spare_) {
    entry.spare_.key() = time;
    entry.spare_.mapped() = std::move(alarm);
    entry.place_ = table_.insert(std::move(entry.spare_));
  } else {
    entry.place_ = table_.emplace(time, std::move(alarm));
  }
  entry.set_ = true;
  const bool earliest = entry.place_ == table_.begin();
  lock.unlock();
  if (earliest) changed_.set();
  return true;
}

void Alarms::close() noexcept {
  {
    const std::lock_guard lock{mutex_};
    closed_ = true;
  }
  while (const auto alarm = take_due(never)) alarm->abandon();
}

void Alarms::clear(Alarm& alarm) noexcept {
  std::unique_lock lock{mutex_};
  if (!alarm.set_) return;
  const std::shared_ptr<Alarm> last_owner = remove(alarm);
  const bool idle = table_.empty();
  lock.unlock();
  if (idle) changed_.set();  // Or its old deadline would wake a program that is idle by then.
}

void Alarms::call_at(TimePoint time, std::function<void()> fn) {
  struct Call final : Alarm {
    void ring() noexcept override { fn(); }
    std::function<void()> fn;
  };
  const auto call = std::make_shared<Call>();
  call->fn = std::move(fn);
  set(call, time);
}

std::shared_ptr<Alarm> Alarms::remove(Alarm& alarm) noexcept {
  alarm.set_ = false;
  alarm.spare_ = table_.extract(alarm.place_);
  return std::move(alarm.spare_.mapped());
}

TimePoint Alarms::earliest() {
  const std::lock_guard lock{mutex_};
  return table_.empty() ? never : table_.begin()->first;
}

std::shared_ptr<Alarm> Alarms::take_due(TimePoint time) {
  const std::lock_guard lock{mutex_};
  const bool due = !table_.empty() && table_.begin()->first <= time;
  return due ? remove(*table_.begin()->second) : nullptr;
}

void Alarms::serve() {
  os::make_thread_punctual();
  for (;;) {
    changed_.reset();
    while (const auto alarm = take_due(Clock::now())) alarm->ring();
    changed_.wait_until(earliest());
  }
}

}  // namespace mainspring::detail
