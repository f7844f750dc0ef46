#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "mainspring/events/input.hpp"
#include "mainspring/platform/window.hpp"

namespace mainspring::detail {

/// The application's windows as the frame thread sees them, each with its input. It is for that
/// thread, unless a call says otherwise.
class WindowSet {
 public:
  struct Entry {
    [[nodiscard]] bool visible() const;

    std::shared_ptr<Window> window;
    bool opened = false;
    bool covered = false;
    Input input{}, raw_input{}, step_input{};
  };

  /// The first is the main window.
  explicit WindowSet(std::shared_ptr<Window> main);

  /// Any thread.
  [[nodiscard]] const std::shared_ptr<Window>& main_window() const noexcept { return main_window_; }
  /// Adds the window that `open` returns, before any event of it can be looked up. Any thread.
  template <class Open>
  std::shared_ptr<Window> add(Open open) {
    const std::lock_guard lock{arrivals_mutex_};
    return arrivals_.emplace_back(open());
  }

  [[nodiscard]] Entry& main() const noexcept { return *entries_.front(); }
  /// Null if it has closed, or is not ours.
  [[nodiscard]] Entry* find(WindowId id);
  /// Changes nothing, so a hook's parallel loop may call it. A window that has closed, or has not
  /// been admitted, gives an entry with no window and no input. Another application's throws
  /// `UsageError`.
  [[nodiscard]] const Entry& of(const Window& window) const;
  /// Gives an entry to each window that was added since the last call.
  void admit_arrivals();
  [[nodiscard]] const std::vector<std::unique_ptr<Entry>>& entries() const { return entries_; }

  /// Forgets closed windows and the last frame's input.
  void begin_frame();
  /// Adds an event to the raw input, before the hooks see it.
  void announce(const Event& event);
  /// Adds it to the frame's input afterwards, and keeps it for the step that it falls in. Of one
  /// that came during a pause, steps learn only what is held in the end.
  void record(const Event& event, bool captured, bool paused);
  /// Gives the next step the input that was stamped before `end`.
  void feed_step(TimePoint end);
  /// The same, for a step that is about to run.
  void begin_step(TimePoint end);
  void end_step();

 private:
  template <class Visit>
  void for_each_target(const Event& event, Visit visit);
  void end_pause();

  const std::shared_ptr<Window> main_window_;
  std::vector<std::unique_ptr<Entry>> entries_;
  Input shared_;  // What a new window's input starts from.

  std::vector<Event> unstepped_;  // `handled` stands for captured.
  std::size_t stepped_ = 0;
  bool missed_input_ = false;  // During a pause.

  const Entry absent_{};

  mutable std::mutex arrivals_mutex_;
  std::vector<std::shared_ptr<Window>> arrivals_;
};

}  // namespace mainspring::detail
