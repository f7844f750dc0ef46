#pragma once

#include <deque>

#include "app/control.hpp"
#include "dispatch/alarms.hpp"
#include "dispatch/ledger.hpp"
#include "mainspring/app/options.hpp"
#include "mainspring/dispatch/detail/gate.hpp"

namespace mainspring::detail {

/// An application's side of the `Ledger`: it opens and closes that, and takes the program's own
/// events through it. With no tap that follows work, it only passes things on. Calls are for the
/// frame thread, unless they say not.
class FrameLedger {
 public:
  FrameLedger(const Options& options, Control& control, const Queue& frame_queue);
  FrameLedger(const FrameLedger&) = delete;
  FrameLedger& operator=(const FrameLedger&) = delete;
  ~FrameLedger() { close(); }

  // For any thread.
  /// Null unless this application's run is being followed.
  [[nodiscard]] Ledger* get() const noexcept { return open_ ? &Ledger::instance() : nullptr; }
  [[nodiscard]] bool is_replaying() const noexcept { return open_ && Ledger::is_replaying(); }
  void post(Event event);
  [[nodiscard]] Gate& frame_gate() noexcept { return frame_gate_; }

  /// What the frame thread's lineage should be while it plays its role.
  [[nodiscard]] Lineage* lineage() const noexcept { return open_ ? &Lineage::of_frame() : nullptr; }
  /// The application's constructor counted as the frame thread's work until now.
  void end_construction() noexcept;

  /// Notes the program's own events among those that a frame has taken.
  void note_events(const std::vector<Event>& events) noexcept;
  /// Puts them in the places that a replay has marked.
  void fill_in(std::vector<Event>& events);
  /// After the last frame. A replay plays what followed, and takes the recorded exit code.
  void finish(const Ledger::Chores& chores);
  void close() noexcept;

 private:
  Control& control_;
  const Queue& frame_queue_;
  Gate frame_gate_;
  std::atomic<bool> open_{false};
  bool constructing_ = false;
  std::deque<Event> replayed_;     // Those of the next frame.
  std::shared_ptr<Alarms> clock_;  // That of the timers, which in a Test is not the real one.
  TimePoint last_frame_{};
};

}  // namespace mainspring::detail
