#include "dispatch/alarms.hpp"

#include <algorithm>

#include "core/os.hpp"
#include "core/threads.hpp"
#include "dispatch/exit.hpp"

namespace mainspring::detail {
namespace {

constinit thread_local bool serves_alarms = false;

}  // namespace

Alarms* Alarms::start(bool skips) {
  auto alarms = std::make_unique<Alarms>(std::nullopt);
  alarms->skips_ = skips;
  watch_for_forks();  // No worker starts before this thread.
  start_thread("timers", [served = alarms.get()] { served->serve(); }).detach();
  if (skips) skipping_ = alarms.get();
  return alarms.release();
}

Alarms& Alarms::instance() {
  static Alarms* const real = start(false);
  return *real;
}

std::optional<Duration> Alarms::until_next_in_replay() {
  Alarms* const alarms = skipping_;
  const TimePoint next = alarms != nullptr ? alarms->earliest() : never;
  return next != never ? std::optional{std::max(next - alarms->now(), Duration{})} : std::nullopt;
}

void Alarms::skip(Duration time) noexcept {
  constexpr Duration most{Duration::rep{1} << 61};
  skipped_ = std::min(skipped_.load() + std::min(time, most), most);
  Alarms* const alarms = skipping_;
  if (alarms == nullptr) return;
  for (const TimePoint now = alarms->now(); const auto alarm = alarms->take_due(now);)
    alarm->ring();
  if (alarms->earliest() != never) alarms->changed_.set();
}

bool Alarms::is_timer_thread() noexcept { return serves_alarms; }

void Alarms::learn(Duration lateness) noexcept {
  using namespace std::chrono_literals;
  if (manual_ || lateness > 500us) return;  // Its queue was busy, which no head start would mend.
  const Duration before = head_start_;
  head_start_ = std::clamp<Duration>(before + (lateness > 0us ? 1 : -1) * before / 16, 5us, 150us);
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
  serves_alarms = true;
  os::reset_thread();
  os::make_thread_punctual();
  for (;;) {
    changed_.reset();
    const Duration head_start = head_start_;
    while (const auto alarm = take_due(now() + head_start)) alarm->ring();
    const TimePoint next = earliest();
    changed_.wait_until(next == never ? never : next - head_start - ahead());
  }
}

}  // namespace mainspring::detail
