#include "mainspring/app/frame.hpp"

#include "app/renderer.hpp"
#include "app/window_set.hpp"
#include "core/threads.hpp"

namespace mainspring {

const Input& Step::input() const { return windows_.main().step_input; }

const Input& Step::input(const Window& window) const { return windows_.of(window).step_input; }

const Input& Frame::input() const { return windows_.main().input; }

const Input& Frame::input(const Window& window) const { return windows_.of(window).input; }

const Input& Frame::raw_input() const { return windows_.main().raw_input; }

const Input& Frame::raw_input(const Window& window) const { return windows_.of(window).raw_input; }

bool Frame::visible() const { return windows_.main().visible(); }

bool Frame::visible(const Window& window) const { return windows_.of(window).visible(); }

const Window& Frame::main_window() const noexcept { return *windows_.main_window(); }

detail::DrawTarget Frame::aim_at(const Window& window) const {
  if (!own_queue_.is_current()) {
    detail::throw_wrong_thread("Frame::draw()", "the frame thread",
                               "Gather the results, and draw them from the hook itself.");
  }
  const auto& entry = windows_.of(window);
  const bool wanted = entry.visible() || (draws_anyway_ && &entry == &windows_.main());
  return wanted ? renderer_.target(window) : detail::DrawTarget{};
}

}  // namespace mainspring
