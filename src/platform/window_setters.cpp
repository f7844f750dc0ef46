#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "core/threads.hpp"
#include "mainspring/core/log.hpp"
#include "mainspring/dispatch/detail/tape.hpp"
#include "platform/checks.hpp"
#include "platform/surface.hpp"

namespace mainspring {

template <class Change>
void Window::change(Change write) {
  if (is_closed()) return;
  std::unique_lock lock{changes_mutex_};
  write(*changes_);
  if (std::exchange(changes_posted_, true)) return;
  lock.unlock();
  const detail::Unrecorded own_business;
  main_queue_.async([self = shared_from_this()] {
    {
      const std::lock_guard taking{self->changes_mutex_};
      self->changes_posted_ = false;
    }
    self->apply_changes();
  });
}

void Window::apply_changes() {
  if (!main_queue_.is_current()) {
    detail::throw_wrong_thread("apply_changes()", "thread 0",
                               "Leave it out: the main queue calls it.");
  }
  if (!mirror_.ready) return;  // Opening it applies them.
  std::unique_lock lock{changes_mutex_};
  const WindowChanges changes = std::exchange(*changes_, {});
  lock.unlock();
  surface_->apply(*backend_, changes);
}

bool Window::can(Feature feature) {
  if (supports(feature)) return true;
  const std::uint32_t bit = 1U << static_cast<unsigned>(feature);
  if ((warned_.fetch_or(bit) & bit) == 0) {
    log::library(log::Level::warn, "Feature::{} is unsupported on this platform.",
                 name_of(feature));
  }
  return false;
}

void Window::set_title(std::string title) {
  detail::check_text(title, "The window's title");
  change([&](WindowChanges& next) {
    if (title == title_) return;
    title_ = title;
    next.title = std::move(title);
  });
}

void Window::set_size(Size size) {
  detail::check_size(size, "A window size");
  change([&](WindowChanges& next) { next.size = size; });
}

void Window::set_position(Position position) {
  detail::check(position);
  change([&](WindowChanges& next) {
    if (can(Feature::position)) next.position = position;
  });
}

void Window::set_limits(const SizeLimits& limits) {
  detail::check(limits);
  change([&](WindowChanges& next) { next.limits = limits; });
}

void Window::set_resizable(bool resizable) {
  change([&](WindowChanges& next) { next.resizable = resizable; });
}

void Window::set_decorated(bool decorated) {
  change([&](WindowChanges& next) { next.decorated = decorated; });
}

void Window::set_floating(bool floating) {
  change([&](WindowChanges& next) {
    if (can(Feature::floating)) next.floating = floating;
  });
}

void Window::set_opacity(double opacity) {
  if (!(opacity >= 0 && opacity <= 1)) {
    throw UsageError(fmt::format("An opacity of {} is out of range. Use 0 to 1.", opacity));
  }
  change([&](WindowChanges& next) {
    if (can(Feature::opacity)) next.opacity = opacity;
  });
}

void Window::set_click_through(bool through) {
  change([&](WindowChanges& next) {
    if (can(Feature::click_through)) next.click_through = through;
  });
}

void Window::set_icon(std::vector<Picture> sizes) {
  for (const Picture& picture : sizes) detail::check_small_picture(picture, "An icon");
  change([&](WindowChanges& next) {
    if (can(Feature::icon)) next.icon = std::move(sizes);
  });
}

void Window::set_visible(bool visible) {
  change([&](WindowChanges& next) { next.visible = visible; });
}

void Window::minimize() {
  change([](WindowChanges& next) { next.placement = WindowChanges::Placement::minimized; });
}

void Window::maximize() {
  change([](WindowChanges& next) { next.placement = WindowChanges::Placement::maximized; });
}

void Window::restore() {
  change([](WindowChanges& next) { next.placement = WindowChanges::Placement::restored; });
}

void Window::set_fullscreen(std::optional<Fullscreen> fullscreen) {
  if (fullscreen) detail::check(*fullscreen);
  change([&](WindowChanges& next) {
    if (fullscreen && fullscreen->mode && !can(Feature::exclusive_fullscreen)) {
      fullscreen->mode.reset();
    }
    next.fullscreen.emplace(fullscreen);
  });
}

void Window::request_focus() {
  change([](WindowChanges& next) { next.focus = true; });
}

void Window::request_attention() {
  change([](WindowChanges& next) { next.attention = true; });
}

void Window::set_cursor(Cursor cursor) {
  detail::check(cursor);
  change([&](WindowChanges& next) {
    const auto* const shape = std::get_if<CursorShape>(&cursor);
    const bool rare = shape != nullptr && *shape >= CursorShape::resize_falling;
    if (rare && !can(Feature::more_cursor_shapes)) cursor = CursorShape::arrow;
    next.cursor = std::move(cursor);
  });
}

void Window::set_cursor_mode(CursorMode mode) {
  change([&](WindowChanges& next) {
    if (mode != CursorMode::confined || can(Feature::confined_cursor)) next.cursor_mode = mode;
  });
}

void Window::warp_pointer(Point to) {
  if (!(std::abs(to.x) <= largest_window_side && std::abs(to.y) <= largest_window_side)) {
    throw UsageError(fmt::format("The point ({}, {}) is far outside any window.", to.x, to.y));
  }
  change([&](WindowChanges& next) {
    if (can(Feature::pointer_warp)) next.pointer = to;
  });
}

}  // namespace mainspring
