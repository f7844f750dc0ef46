// Preloaded into a headless weston or KWin, whose pretended monitors tick unevenly. It models a
// monitor that refreshes at exactly 60 Hz.
//
// An X11 client cannot ask when its frame was shown. So if PICTURE_LOG names a file, weston adds a
// line to it for each picture: the colour in the middle of the window, and the time in nanoseconds.

#include <dlfcn.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string_view>
#include <utility>

namespace {

constexpr std::int64_t second = 1'000'000'000;
constexpr std::int64_t millisecond = second / 1000;
constexpr std::int64_t period = second / 60;
constexpr clockid_t westons_clock = CLOCK_MONOTONIC_RAW;

std::uint32_t painted_colour = 0;

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

bool in_weston() { return std::string_view{program_invocation_short_name} == "weston"; }

std::int64_t nanoseconds(const timespec& time) { return time.tv_sec * second + time.tv_nsec; }

std::int64_t now_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return nanoseconds(time);
}

std::FILE* picture_log() {
  static const char* const path = secure_getenv("PICTURE_LOG");
  static std::FILE* const file = path != nullptr && in_weston() ? std::fopen(path, "we") : nullptr;
  return file;
}

}  // namespace

/// Weston's headless output ends a frame 16 ms after painting it. This makes that the next refresh.
extern "C" int wl_event_source_timer_update(void* timer, int delay) {
  static auto* const update = original<int(void*, int)>(__func__);
  if (delay != 16 || !in_weston()) return update(timer, delay);
  const std::int64_t until_refresh = period - now_on(westons_clock) % period;
  return update(timer, static_cast<int>(until_refresh / millisecond) + 1);
}

/// That timer is coarse, so this moves the frame's stamp back to the refresh.
extern "C" void weston_output_finish_frame(void* output, const timespec* stamp, unsigned flags) {
  static auto* const finish = original<void(void*, const timespec*, unsigned)>(__func__);
  const std::int64_t refresh = nanoseconds(*stamp) - nanoseconds(*stamp) % period;
  if (const std::uint32_t colour = std::exchange(painted_colour, 0)) {
    const std::int64_t shown = refresh + now_on(CLOCK_MONOTONIC) - now_on(westons_clock);
    std::fprintf(picture_log(), "%u %lld\n", colour, static_cast<long long>(shown));
    std::fflush(picture_log());
  }
  const timespec exact{refresh / second, refresh % second};
  finish(output, &exact, flags);
}

/// Weston's software renderer paints each window with this call.
extern "C" void pixman_image_composite32(int blend, void* source, void* mask, void* target,
                                         int source_x, int source_y, int mask_x, int mask_y, int x,
                                         int y, int width, int height) {
  static auto* const paint = original<decltype(pixman_image_composite32)>(__func__);
  static auto* const rows_of = original<int(void*)>("pixman_image_get_height");
  static auto* const stride_of = original<int(void*)>("pixman_image_get_stride");
  static auto* const pixels_of = original<const std::uint32_t*(void*)>("pixman_image_get_data");
  paint(blend, source, mask, target, source_x, source_y, mask_x, mask_y, x, y, width, height);
  // A window is higher than the panel, and lower than the screen.
  if (picture_log() == nullptr || rows_of(source) < 200 || rows_of(source) >= 480) return;
  const int row = stride_of(source) / 4;
  painted_colour = pixels_of(source)[rows_of(source) / 2 * row + row / 2] & 0xFFFFFFU;
}

/// KWin cuts the delay of its refresh timer to whole milliseconds, so the timer fires early and one
/// refresh is reported twice. This rounds up instead. The symbol is that of `QTimer::start(int)`.
void start_timer(void* timer, int delay) __asm__("_ZN6QTimer5startEi");
void start_timer(void* timer, int delay) {
  static auto* const start = original<void(void*, int)>("_ZN6QTimer5startEi");
  start(timer, delay + (delay > 0 && delay * millisecond < period ? 1 : 0));
}
