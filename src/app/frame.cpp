#include "mainspring/app/frame.hpp"

#include <fmt/format.h>

#include "app/gl_role.hpp"
#include "app/window_set.hpp"
#include "core/threads.hpp"
#include "dispatch/ledger.hpp"
#include "timing/step_clock.hpp"

namespace mainspring {

void detail::Loan::check() const {
  if (lent_ && (on_frame_thread() || !gl_queue_.is_current())) return;
  throw UsageError(fmt::format(
      "A {} was used outside the hook that it was handed to. Copy what you need from it there, and "
      "capture that by value.",
      name_));
}

Frame::Frame(detail::WindowSet& windows, const detail::StepClock& steps, detail::GlRole& gl,
             const Queue& frame_queue) noexcept
    : loan_("Frame", frame_queue, gl.queue()), windows_(windows), steps_(steps), gl_(gl) {}

Duration Step::time_of(TimePoint stamp) const { return loan_.checked(steps_).time_of(stamp); }

Duration Frame::time_of(TimePoint stamp) const { return stamp - loan_.checked(origin_); }

Duration Frame::step_time() const { return loan_.checked(steps_).shown(); }

Duration Frame::step_time_of(TimePoint stamp) const { return loan_.checked(steps_).time_of(stamp); }

std::uint64_t Frame::skipped_steps() const { return loan_.checked(steps_).skipped(); }

const Input& Step::input() const { return input(*windows_.main_window()); }

const Input& Step::input(const Window& window) const {
  return loan_.checked(windows_).of(window).step_input;
}

const Input& Frame::input() const { return loan_.checked(windows_).main().input; }

const Input& Frame::input(const Window& window) const {
  return loan_.checked(windows_).of(window).input;
}

const Input& Frame::raw_input() const { return loan_.checked(windows_).main().raw_input; }

const Input& Frame::raw_input(const Window& window) const {
  return loan_.checked(windows_).of(window).raw_input;
}

bool Frame::visible() const { return loan_.checked(windows_).main().visible(); }

bool Frame::visible(const Window& window) const {
  return loan_.checked(windows_).of(window).visible();
}

bool Frame::wants_checksum() const {
  if (!loan_.on_frame_thread()) {
    detail::throw_wrong_thread("Frame::checksum()", "the frame thread",
                               "Call it from the hook itself.");
  }
  std::ignore = index();  // It throws outside the hooks.
  return detail::Ledger::is_on() && detail::Lineage::is(detail::Lineage::Role::frame);
}

void Frame::check(std::uint64_t sum) noexcept { detail::Ledger::instance().checksum(sum); }

const Window& Frame::main_window() const noexcept { return *windows_.main_window(); }

detail::DrawTarget Frame::aim_at(const Window& window) const {
  if (!loan_.on_frame_thread()) {
    detail::throw_wrong_thread("Frame::draw()", "the frame thread",
                               "Gather the results, and draw them from the hook itself.");
  }
  const auto& entry = loan_.checked(windows_).of(window);
  const bool wanted = entry.visible() || (draws_anyway_ && &entry == &windows_.main());
  return wanted ? gl_.target(window) : detail::DrawTarget{};
}

}  // namespace mainspring
