#include "app/frame_ledger.hpp"

#include <algorithm>

#include "mainspring/app/frame_tap.hpp"
#include "mainspring/events/detail/stored_event.hpp"

namespace mainspring::detail {

FrameLedger::FrameLedger(const Options& options, Control& control, const Queue& frame_queue)
    : control_(control), frame_queue_(frame_queue) {
  WorkTap taps;
  bool has_source = false;
  for (const auto& tap : options.taps) {
    if (const auto* const follower = dynamic_cast<const WorkTap*>(tap.get())) {
      if ((follower->tape && taps.tape) || (follower->script && has_source)) {
        throw UsageError(
            "A run takes one recording and one replay at most, and a Test takes no replay.");
      }
      if (follower->tape) taps.tape = follower->tape;
      if (follower->script) taps.script = follower->script;
    }
    has_source = has_source || dynamic_cast<const FrameSource*>(tap.get()) != nullptr;
  }
  if (!taps.tape && !taps.script) return;

  clock_ = Alarms::for_new_timer(false);
  last_frame_ = clock_->now();
  // A coroutine on a worker may ask for the next frame only when the replay is waiting for it.
  const auto keep_waiting = [this, opened = TimePoint{}]() mutable {
    if (Clock::now() - opened > std::chrono::microseconds{500}) {
      frame_gate_.open_for_workers();
      opened = Clock::now();
    }
    return !control_.is_interrupted() && !control_.has_failed();
  };
  Ledger::instance().begin({taps, QueueAccess::core(frame_queue).get(),
                            [this](const auto& error) { control_.fail(error); }, keep_waiting});
  open_ = constructing_ = true;
  Lineage::current = &Lineage::of_frame();
}

void FrameLedger::end_construction() noexcept {
  if (std::exchange(constructing_, false)) Lineage::current = nullptr;
}

void FrameLedger::post(Event event) {
  auto* const custom = event.get_if<CustomEvent>();
  if (!open_ || custom == nullptr || custom->type == nullptr || StoredEvent::of(event) != nullptr) {
    return control_.post(std::move(event));
  }
  const char* const type = custom->type->name();
  const auto lineage =
      Ledger::instance().start(Work::event, *QueueAccess::core(frame_queue_), type);
  const Origin origin = lineage ? lineage->origin() : Origin{};
  *custom = {custom->type, origin.id, origin.root, origin.frame};
  if (is_replaying()) {
    auto deliver = [this, event] { replayed_.push_back(event); };
    FollowedJob job{{&job_type<decltype(deliver)>, &deliver}};
    job.facts().lineage = lineage;
    job.facts().what = Work::event;
    job.facts().on_frame_queue = true;
    job.facts().from = type;
    if (Ledger::instance().hold(job, nullptr)) return;
  }
  control_.post(std::move(event));
}

void FrameLedger::note_events(const std::vector<Event>& events) noexcept {
  if (!open_) return;
  last_frame_ = clock_->now();
  for (const Event& event : events) {
    const auto* const custom = event.get_if<CustomEvent>();
    if (custom == nullptr || custom->id == 0 || Ledger::is_replaying()) continue;
    Ledger::instance().write({NoteKind::run,
                              Work::event,
                              {custom->id, custom->root, custom->frame},
                              custom->type->name()});
  }
  Ledger::instance().take_input();
}

void FrameLedger::fill_in(std::vector<Event>& events) {
  if (!open_) return;
  const auto is_a_place = [](const Event& event) {
    return event.in(Category::custom) && event.get_if<CustomEvent>()->type == nullptr;
  };
  for (Event& event : events) {
    if (replayed_.empty() || !is_a_place(event)) continue;
    const TimePoint stamp = event.time;
    event = std::move(replayed_.front());
    event.time = stamp;
    replayed_.pop_front();
  }
  std::erase_if(events, is_a_place);
}

void FrameLedger::finish(const Ledger::Chores& chores) {
  if (!open_) return;
  Ledger& ledger = Ledger::instance();
  const bool was_cut_short = control_.has_failed() || control_.is_interrupted();
  if (const auto end = ledger.play_to_end(chores, was_cut_short); end && !end->error) {
    control_.replace_exit_code(end->exit_code);
  }

  Ledger::End end{.exit_code = control_.exit_code(), .after = clock_->now() - last_frame_};
  if (const std::exception_ptr error = control_.error()) end.error = describe(error);
  std::vector<std::uint64_t> roots = ledger.unfinished_roots();
  std::vector<Event> undelivered;
  control_.mailbox.take(undelivered);
  for (const Event& event : undelivered) {
    if (const auto* const custom = event.get_if<CustomEvent>()) roots.push_back(custom->root);
  }
  std::sort(roots.begin(), roots.end());
  roots.erase(std::unique(roots.begin(), roots.end()), roots.end());
  if (roots.size() <= Ledger::most_listed_roots) end.unfinished = std::move(roots);
  ledger.write({.kind = NoteKind::end, .value = to_value(end)});
  close();
}

void FrameLedger::close() noexcept {
  end_construction();
  if (open_.exchange(false)) Ledger::instance().end();
}

}  // namespace mainspring::detail
