#include "platform/native/windows/win32_vblanks.hpp"

#include <dwmapi.h>

#include <atomic>
#include <bit>
#include <cmath>

#include "core/os.hpp"
#include "core/threads.hpp"
#include "mainspring/core/error.hpp"
#include "mainspring/dispatch/wakeup.hpp"
#include "platform/native/vblank_relay.hpp"

namespace mainspring::detail {
namespace {

using namespace std::chrono_literals;

HMONITOR monitor_of(HWND window) { return MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST); }

/// One monitor's place on its graphics adapter. The D3DKMT calls are looked up, since not every
/// toolchain declares them and Wine lacks one. Each returns 0 on success.
class VideoSource {
 public:
  explicit VideoSource(HMONITOR wanted) : monitor(wanted) {
    MONITORINFOEXW info{};
    info.cbSize = sizeof info;
    if (GetMonitorInfoW(monitor, &info) == FALSE) return;
    struct {
      HDC device;
      UINT adapter;
      LUID adapter_id;
      UINT source;
    } opened{CreateDCW(nullptr, info.szDevice, nullptr, nullptr), 0, {}, 0};
    if (opened.device == nullptr) return;
    if (call("D3DKMTOpenAdapterFromHdc", &opened)) place_ = {opened.adapter, 0, opened.source};
    DeleteDC(opened.device);
  }
  VideoSource(const VideoSource&) = delete;
  VideoSource& operator=(const VideoSource&) = delete;
  ~VideoSource() {
    if (place_.adapter != 0) call("D3DKMTCloseAdapter", &place_.adapter);
  }

  [[nodiscard]] static bool is_possible() { return find(wait_call) != nullptr; }
  /// It fails while the monitor sleeps, and after a change of mode.
  [[nodiscard]] bool wait_for_vblank() { return place_.adapter != 0 && call(wait_call, &place_); }

  HMONITOR const monitor;

 private:
  using Call = LONG(APIENTRY*)(void*);
  static constexpr const char* wait_call = "D3DKMTWaitForVerticalBlankEvent";

  static Call find(const char* name) {
    return std::bit_cast<Call>(GetProcAddress(GetModuleHandleW(L"gdi32.dll"), name));
  }
  static bool call(const char* name, void* arguments) {
    const Call function = find(name);
    return function != nullptr && function(arguments) == 0;
  }

  struct {
    UINT adapter, device, source;
  } place_{};
};

class MonitorVblanks final : public Vblanks {
 public:
  explicit MonitorVblanks(HWND window) : window_(window) {}
  ~MonitorVblanks() override {
    stopping_ = true;
    wake_.notify();
    if (thread_.joinable()) thread_.join();
  }

  [[nodiscard]] ClockKind kind() const override { return ClockKind::monitor_vblank; }

  std::optional<Vblank> poll() override {
    const std::optional<Vblank> vblank = relay_.take();
    if (!std::exchange(tried_, true) && VideoSource::is_possible()) {
      try {
        thread_ = start_thread("vblank", [this] { listen(); });
      } catch (const PlatformError&) {  // The next source takes over.
      }
    }
    if (!vblank) wake_.notify();
    return vblank;
  }

 private:
  void listen() {
    os::make_thread_punctual();
    std::optional<VideoSource> source;
    TimePoint retry_at{};
    std::uint64_t counter = 0;
    while (!stopping_) {
      if (!relay_.is_wanted() || Clock::now() < retry_at) {
        counter += 1U << 16U;  // An unknown number go by.
        wake_.wait_until(never);
        continue;
      }
      if (!source || source->monitor != monitor_of(window_)) source.emplace(monitor_of(window_));
      const TimePoint before = Clock::now();
      const bool waited = source->wait_for_vblank();
      const TimePoint now = Clock::now();
      if (waited) relay_.post({.time = now, .counter = ++counter});
      // Some drivers return at once, time after time, when there is no vblank to wait for.
      hasty_ = now - before < 200us ? hasty_ + 1 : 0;
      if (!waited || hasty_ > 3) {
        source.reset();
        retry_at = now + 1s;
      }
    }
  }

  HWND window_;
  VblankRelay relay_;
  Wakeup wake_;
  std::atomic<bool> stopping_{false};
  bool tried_ = false;
  int hasty_ = 0;  // The thread's.
  std::thread thread_;
};

class CompositorVblanks final : public Vblanks {
 public:
  explicit CompositorVblanks(HWND window) : window_(window) {}

  [[nodiscard]] ClockKind kind() const override { return ClockKind::compositor_vblank; }

  std::optional<Vblank> poll() override {
    if (monitor_of(window_) != MonitorFromPoint({0, 0}, MONITOR_DEFAULTTOPRIMARY))
      return std::nullopt;
    DWM_TIMING_INFO timing{};
    timing.cbSize = sizeof timing;
    if (DwmGetCompositionTimingInfo(nullptr, &timing) != S_OK || timing.qpcRefreshPeriod == 0)
      return std::nullopt;
    const QPC_TIME last = timing.qpcVBlank;
    if (std::exchange(told_, last) == last) return std::nullopt;

    LARGE_INTEGER frequency{};
    LARGE_INTEGER count{};
    QueryPerformanceFrequency(&frequency);
    QueryPerformanceCounter(&count);
    const TimePoint now = Clock::now();
    const auto duration = [&](LONGLONG ticks) {
      return Duration{
          std::llround(1e9 * static_cast<double>(ticks) / static_cast<double>(frequency.QuadPart))};
    };
    const Duration period = duration(static_cast<LONGLONG>(timing.qpcRefreshPeriod));
    const Duration age = duration(count.QuadPart - static_cast<LONGLONG>(last));
    // It may tell of the vblank that is still to come.
    return Vblank{.time = now - age - (age < 0ns ? period : 0ns), .period = period};
  }

 private:
  HWND window_;
  QPC_TIME told_ = 0;
};

}  // namespace

std::unique_ptr<Vblanks> make_monitor_vblanks(HWND window) {
  return std::make_unique<MonitorVblanks>(window);
}

std::unique_ptr<Vblanks> make_compositor_vblanks(HWND window) {
  return std::make_unique<CompositorVblanks>(window);
}

}  // namespace mainspring::detail
