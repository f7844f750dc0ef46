#include "app/window_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace mainspring::detail {
namespace {

bool is_for_every_window(const Event& event) {
  return event.in(Category::gamepad) || event.get_if<LayoutChanged>() != nullptr;
}

bool changes_input(const Event& event) {
  return event.in(Category::input) || event.get_if<WindowFocused>() != nullptr ||
         event.get_if<LayoutChanged>() != nullptr;
}

}  // namespace

bool WindowSet::Entry::visible() const {
  if (!opened || covered || window->is_closed()) return false;
  const WindowState state = window->state();
  return !state.minimized && state.framebuffer.width > 0 && state.framebuffer.height > 0;
}

WindowSet::WindowSet(std::shared_ptr<Window> main) : main_window_(std::move(main)) {
  entries_.push_back(std::make_unique<Entry>(Entry{.window = main_window_, .opened = true}));
}

WindowSet::Entry* WindowSet::find(WindowId id) {
  const auto has_id = [id](const auto& entry) { return entry->window->id() == id; };
  auto found = std::find_if(entries_.begin(), entries_.end(), has_id);
  if (found == entries_.end()) {
    admit_arrivals();
    found = std::find_if(entries_.begin(), entries_.end(), has_id);
  }
  return found == entries_.end() || (*found)->window->is_closed() ? nullptr : found->get();
}

void WindowSet::admit_arrivals() {
  const std::lock_guard lock{arrivals_mutex_};
  if (arrivals_.empty()) return;
  shared_.advance();
  for (auto& window : arrivals_) {
    entries_.push_back(std::make_unique<Entry>(Entry{.window = std::move(window),
                                                     .input = shared_,
                                                     .raw_input = shared_,
                                                     .step_input = shared_}));
  }
  arrivals_.clear();
}

const WindowSet::Entry& WindowSet::of(const Window& window) const {
  if (window.is_closed()) return absent_;
  for (const auto& entry : entries_) {
    if (entry->window.get() == &window) return *entry;
  }
  const std::lock_guard lock{arrivals_mutex_};
  for (const auto& arrival : arrivals_) {
    if (arrival.get() == &window) return absent_;
  }
  throw UsageError(fmt::format("Window {} was not opened by this application.", window.id()));
}

void WindowSet::begin_frame() {
  admit_arrivals();
  std::erase_if(entries_, [](const auto& entry) { return entry->window->is_closed(); });
  for (const auto& entry : entries_) {
    entry->input.advance();
    entry->raw_input.advance();
  }
  unstepped_.erase(unstepped_.begin(), unstepped_.begin() + static_cast<std::ptrdiff_t>(stepped_));
  stepped_ = 0;
}

template <class Visit>
void WindowSet::for_each_target(const Event& event, Visit visit) {
  for (const auto& entry : entries_) {
    if (event.window == entry->window->id() || is_for_every_window(event) ||
        (event.window == no_window && entry->window == main_window_)) {
      visit(*entry);
    }
  }
}

void WindowSet::announce(const Event& event) {
  if (!changes_input(event)) return;
  if (is_for_every_window(event)) shared_.apply(event);
  for_each_target(event, [&](Entry& entry) { entry.raw_input.apply(event); });
}

void WindowSet::record(const Event& event, bool captured, bool paused) {
  if (!changes_input(event)) return;
  if (paused) {
    missed_input_ = true;
  } else {
    end_pause();
    unstepped_.emplace_back(event).handled = captured;
  }
  for_each_target(event, [&](Entry& entry) { entry.input.apply(event, captured); });
}

void WindowSet::end_pause() {
  if (!std::exchange(missed_input_, false)) return;
  feed_step(never);
  for (const auto& entry : entries_) entry->step_input.hold_as(entry->input);
}

void WindowSet::feed_step(TimePoint end) {
  for (; stepped_ < unstepped_.size() && unstepped_[stepped_].time < end; ++stepped_) {
    const Event& event = unstepped_[stepped_];
    for_each_target(event, [&](Entry& entry) { entry.step_input.apply(event, event.handled); });
  }
}

void WindowSet::begin_step(TimePoint end) {
  end_pause();
  feed_step(end);
}

void WindowSet::end_step() {
  for (const auto& entry : entries_) entry->step_input.advance();
}

}  // namespace mainspring::detail
