#include "platform/native/linux/systems.hpp"
#include "platform/native/linux/wayland_data.hpp"

namespace mainspring::detail {
namespace {

class WaylandSystem final : public NativeSystem {
 public:
  using NativeSystem::NativeSystem;

  void wait_events(TimePoint deadline) override {
    toolkit_.wait_events(deadline);
    // A toolkit may report a lost connection only as endless close requests.
    if (wl_display_get_error(static_cast<wl_display*>(toolkit_.display)) != 0 &&
        !std::exchange(lost_, true)) {
      throw PlatformError("The connection to the Wayland compositor was lost.");
    }
    data_.after_events();
  }

  bool write_clipboard(const std::string& text) override {
    data_.write_clipboard(text);
    return true;
  }

  bool read_clipboard(const std::function<void(ClipboardText)>& answer,
                      const std::stop_token& stop) override {
    data_.fetch_clipboard(answer, stop);
    return true;
  }

 private:
  WaylandData data_{toolkit_};
  bool lost_ = false;
};

}  // namespace

std::unique_ptr<NativeSystem> make_wayland_system(const NativeSystem::Toolkit& toolkit) {
  return std::make_unique<WaylandSystem>(toolkit);
}

}  // namespace mainspring::detail
