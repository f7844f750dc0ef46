#include "app/draw_stream.hpp"

#include <mutex>

namespace mainspring::detail {

DrawStream::~DrawStream() {
  for (JobList* draws : {&drawing_, &waiting_, &building_}) drop(*draws);
}

void DrawStream::drop(JobList& draws) noexcept {
  for (; !draws.empty(); draws.pop()) draws.front().drop();
}

void DrawStream::add(JobRef job) {
  const std::lock_guard lock{lock_};
  (begun_ > completed_ ? drawing_ : building_).push(job, nullptr);
}

void DrawStream::end_frame(bool replace) {
  JobList replaced{cache_};
  {
    const std::lock_guard lock{lock_};
    if (replace) replaced.append(waiting_);
    waiting_.append(building_);
    ++completed_;
  }
  drop(replaced);
}

Job* DrawStream::take(JobSlot& slot) noexcept {
  const std::lock_guard lock{lock_};
  if (drawing_.empty() && begun_ <= completed_) {
    finished_ = waiting_.empty() ? completed_ : begun_;
    if (!waiting_.empty()) {
      drawing_.append(waiting_);
      begun_ = completed_;
    } else if (!building_.empty()) {
      drawing_.append(building_);
      begun_ = completed_ + 1;
    }
  }
  return drawing_.empty() ? nullptr : &drawing_.pop_into(slot);
}

bool DrawStream::has_waiting() const noexcept {
  const std::lock_guard lock{lock_};
  return !waiting_.empty();
}

std::uint64_t DrawStream::completed() const noexcept {
  const std::lock_guard lock{lock_};
  return completed_;
}

std::uint64_t DrawStream::finished() const noexcept {
  const std::lock_guard lock{lock_};
  return finished_;
}

}  // namespace mainspring::detail
