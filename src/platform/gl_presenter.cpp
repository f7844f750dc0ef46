#include "platform/gl_presenter.hpp"

#include <algorithm>
#include <utility>

namespace mainspring::detail {

using namespace std::chrono_literals;

GlPresenter::GlPresenter(GlContext& context, const GlOptions& options, WindowSystem system)
    : context_(context),
      system_(system),
      has_fences_(std::pair{options.major, options.minor} >=
                  std::pair{3, options.api == GlApi::es ? 0 : 2}) {}

void GlPresenter::begin_frame(PixelSize framebuffer) {
  if (std::exchange(framebuffer_, framebuffer) != framebuffer) {
    stale_ = fetched_;
    frames_at_this_size_ = 0;
  }
  if (framebuffer.width > 0 && framebuffer.height > 0) context_.resize(framebuffer);
  viewport_(0, 0, framebuffer.width, framebuffer.height);
}

// Some drivers spin in glFinish and in a fence's own wait. So this asks the fence between sleeps,
// which grow with the wait.
void GlPresenter::finish() {
  constexpr unsigned gl_commands_complete = 0x9117;
  constexpr unsigned gl_flush_commands = 1;
  constexpr unsigned gl_timeout_expired = 0x911B;
  void* const fence = has_fences_ ? make_fence_(gl_commands_complete, 0) : nullptr;
  if (fence == nullptr) return finish_();
  const TimePoint start = Clock::now();
  while (wait_for_fence_(fence, gl_flush_commands, 0) == gl_timeout_expired) {
    const TimePoint now = Clock::now();
    if (now - start > 1s) break;
    Signal{}.wait_until(now + std::clamp<Duration>((now - start) / 8, 50us, 500us));
  }
  delete_fence_(fence);
}

// Clearing no buffer draws nothing, but makes the driver fetch its back buffer.
bool GlPresenter::present(bool vsync) {
  // On Wayland, Mesa 22's software swap overruns its buffer if the window has shrunk and nothing
  // was drawn. The fetch makes it take the new size first.
  if (system_ == WindowSystem::wayland) clear_(0);
  context_.swap(vsync);
  // On X11, Mesa's swap returns at once, and the wait for vsync comes with the next fetch. Making
  // that now moves the wait to where the clock can see it. It also fixes the next frame's size, so
  // it is left out while the window is being resized.
  frames_at_this_size_ = std::min(frames_at_this_size_ + 1, 8);
  fetched_ = vsync && system_ == WindowSystem::x11 && frames_at_this_size_ == 8;
  if (fetched_) clear_(0);
  return !std::exchange(stale_, false);
}

}  // namespace mainspring::detail
