#include "dispatch/stall_watch.hpp"

#include <algorithm>
#include <utility>

#include "dispatch/pool.hpp"

namespace mainspring::detail {

void StallWatch::add(WorkerPulse& worker) noexcept {
  worker.next = workers_;
  workers_ = &worker;
}

void StallWatch::look_after(Duration pause) noexcept {
  pause_ = pause;
  Alarms::instance().set(shared_from_this(), Clock::now() + pause);
}

void StallWatch::ring() noexcept {
  // A producer lists its work and then reads `watching_`, so one of us goes on watching.
  if (!pool_.is_saturated()) {
    watching_ = false;
    if (pool_.is_saturated()) start();
    return;
  }
  bool asleep = false;
  for (WorkerPulse* worker = workers_; worker != nullptr; worker = worker->next) {
    if (worker->state != WorkerPulse::State::working) continue;
    const unsigned beats = worker->beats;
    const bool same_task = std::exchange(worker->seen, beats) == beats;
    if (!worker->probe.is_asleep()) continue;
    asleep = true;
    if (same_task) pool_.replace(*worker);
  }
  look_after(asleep ? first_pause : std::min(2 * pause_, longest_pause));
}

void StallWatch::replace_all() noexcept {
  for (WorkerPulse* worker = workers_; worker != nullptr; worker = worker->next) {
    pool_.replace(*worker);
  }
}

}  // namespace mainspring::detail
