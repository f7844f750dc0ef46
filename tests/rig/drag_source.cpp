// drag_source [URI_LIST]: a Wayland window from which a press drags that list. With none, it takes
// the target's pipe and never writes to it.

#include <unistd.h>
#include <wayland-client.h>

#include <bit>
#include <mainspring/mainspring.hpp>

namespace {

namespace ms = mainspring;

class DragSource final : public ms::Application {
 public:
  explicit DragSource(const char* list)
      : Application({.window = {.title = "Source", .size = {100, 100}}}), list_(list) {
    auto* const display = static_cast<wl_display*>(window().native_handles().display);
    listen(wl_display_get_registry(display));
    wl_display_roundtrip(display);
    device_ = wl_data_device_manager_get_data_device(manager_, seat_);
    listen(wl_seat_get_pointer(seat_));
  }

 private:
  void listen(void* proxy) {
    const auto dispatch = [](const void* self, void* from, std::uint32_t /*opcode*/,
                             const wl_message* message, wl_argument* arguments) {
      std::bit_cast<DragSource*>(self)->on_message(from, message->name, arguments);
      return 0;
    };
    wl_proxy_add_dispatcher(static_cast<wl_proxy*>(proxy), dispatch, this, nullptr);
  }

  void on_message(void* from, std::string_view name, const wl_argument* arguments) {
    const auto bind = [&]<class Proxy>(Proxy*& proxy, const wl_interface& type) {
      if (name != "global" || std::string_view{arguments[1].s} != type.name) return;
      proxy = static_cast<Proxy*>(
          wl_registry_bind(static_cast<wl_registry*>(from), arguments[0].u, &type, 1));
    };
    bind(seat_, wl_seat_interface);
    bind(manager_, wl_data_device_manager_interface);
    if (name == "button" && arguments[3].u == WL_POINTER_BUTTON_STATE_PRESSED) {
      wl_data_source* const source = wl_data_device_manager_create_data_source(manager_);
      listen(source);
      wl_data_source_offer(source, "text/uri-list");
      auto* const surface = std::bit_cast<wl_surface*>(window().native_handles().window);
      wl_data_device_start_drag(device_, source, surface, nullptr, arguments[0].u);
    }
    if (name == "target" && arguments[0].s != nullptr) ms::log::info("Over a target.");
    if (name == "send" && list_ != nullptr) {
      dprintf(arguments[1].h, "%s", list_);
      close(arguments[1].h);
    }
  }

  const char* list_;
  wl_seat* seat_ = nullptr;
  wl_data_device_manager* manager_ = nullptr;
  wl_data_device* device_ = nullptr;
};

}  // namespace

int main(int /*argc*/, char** argv) { return ms::run<DragSource>(argv[1]); }
