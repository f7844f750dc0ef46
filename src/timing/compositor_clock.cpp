#include "timing/compositor_clock.hpp"

#include <algorithm>
#include <utility>

namespace mainspring::detail {

using namespace std::chrono_literals;

DisplayClock::Terms CompositorClock::terms() const {
  return {.kind = uses_feedback_ ? ClockKind::presentation_feedback : ClockKind::frame_callbacks,
          .epoch = epoch_,
          .longest_probe_gap = uses_feedback_ ? 1024U : 256U};
}

CompositorClock::Commit* CompositorClock::find(std::uint64_t frame) noexcept {
  Commit& commit = commits_[frame % commits_.size()];
  return frame != 0 && commit.frame == frame ? &commit : nullptr;
}

void CompositorClock::change(bool& setting, bool value) noexcept {
  if (std::exchange(setting, value) == value) return;
  ++epoch_;
  for (Commit& commit : commits_) commit.news.reset();
}

void CompositorClock::on_commit(std::uint64_t frame, TimePoint now) noexcept {
  commits_[frame % commits_.size()] = {frame, now};
}

void CompositorClock::on_feedback(const Refresh& refresh, TimePoint now) noexcept {
  Commit* const commit = find(refresh.frame);
  if (commit == nullptr || refresh.frame < distrust_until_) return;
  // A compositor may tell of a refresh just before it comes.
  if (refresh.time < commit->made - 2ms || refresh.time > now + 50ms) {
    distrust_until_ = refresh.frame + 4096;
    return change(uses_feedback_, false);
  }
  change(uses_feedback_, true);
  last_feedback_ = refresh.frame;
  commit->news = refresh;
}

void CompositorClock::on_callback(std::uint64_t frame, std::uint32_t stamp,
                                  TimePoint now) noexcept {
  Commit* const commit = find(frame);
  if (commit == nullptr) return;
  commit->called_back = now;
  if (frame > last_feedback_ + 6) change(uses_feedback_, false);
  if (uses_feedback_) return;

  // KWin 5 stamps a callback with its last presentation, on our clock. That shows when a stamp lies
  // between two of our commits, since it cannot then be of the later one.
  const auto whole = std::chrono::floor<std::chrono::milliseconds>(now);
  const std::uint32_t age = static_cast<std::uint32_t>(whole.time_since_epoch().count()) - stamp;
  const TimePoint stamped = whole - std::int64_t{age} * 1ms + 500us;
  Commit* const before = find(frame - 1);
  const bool after_last = before != nullptr && stamped > before->called_back - 1ms;
  if (after_last && stamped + 500us < commit->made && stamped > before->made)
    change(stamps_lag_, true);

  if (!stamps_lag_) {
    commit->news = {.time = without_delay(stamp, now), .frame = frame};
  } else if (after_last) {
    before->news = {.time = stamped, .frame = frame - 1, .resolution = 1ms};
    before->maybe_later = stamped < commit->made;  // Other windows make the compositor present too.
  }
}

// Our own stamp is finer than the compositor's, but late if the thread had to wait for a core. The
// compositor's clock has no stated zero, so the least difference yet stands for no delay.
TimePoint CompositorClock::without_delay(std::uint32_t stamp, TimePoint now) noexcept {
  const Duration offset = now.time_since_epoch() - std::chrono::milliseconds{stamp};
  const bool same_clock = std::chrono::abs(offset - least_offset_) < 80ms;
  least_offset_ = same_clock ? std::min(offset, least_offset_ + 5us) : offset;
  return now - std::max<Duration>(offset - least_offset_ - 1ms, 0ms);
}

std::optional<Refresh> CompositorClock::next_refresh(std::uint64_t last_frame,
                                                     const Forecast& now) {
  Commit* oldest = nullptr;
  for (Commit& commit : commits_) {
    const bool due = commit.news && commit.frame <= last_frame;
    if (due && (oldest == nullptr || commit.frame < oldest->frame)) oldest = &commit;
  }
  if (oldest == nullptr) return std::nullopt;
  Refresh refresh = *std::exchange(oldest->news, std::nullopt);
  if (oldest->maybe_later && now.locked) {
    refresh.time -=
        std::max(refresh.time - oldest->called_back - 1ms, 0ns) / now.period * now.period;
  }
  return refresh;
}

}  // namespace mainspring::detail
