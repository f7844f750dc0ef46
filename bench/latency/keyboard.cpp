#include "latency/keyboard.hpp"

#include <dbus/dbus.h>
#include <linux/input-event-codes.h>

#include <csignal>
#include <memory>
#include <stdexcept>
#include <thread>

#include "rig/protocol.hpp"
#include "rig/virtual_seat.hpp"

namespace {

Keyboard sway_keyboard() {
  return [seat = std::make_shared<VirtualSeat>()](std::uint32_t code, bool down, const Process&) {
    seat->key(code, down);
  };
}

Keyboard kwin_keyboard() {
  constexpr std::uint32_t authenticate = 0;
  constexpr std::uint32_t keyboard_key = 10;
  static std::array<wl_message, keyboard_key + 1> requests{};
  requests[authenticate] = {"authenticate", "ss", untyped.data()};
  requests[keyboard_key] = {"keyboard_key", "uu", untyped.data()};
  static const wl_interface type = describe("org_kde_kwin_fake_input", 4, requests);

  wl_display* const display = wl_display_connect(nullptr);
  wl_proxy* const input = display != nullptr ? bind_global(display, nullptr, type, 4) : nullptr;
  if (input == nullptr) throw std::runtime_error("KWin offers no fake input.");
  wl_proxy_marshal_flags(input, authenticate, nullptr, 4, 0, "bench", "It measures latency.");
  return [=](std::uint32_t code, bool down, const Process&) {
    wl_proxy_marshal_flags(input, keyboard_key, nullptr, 4, 0, code, down ? 1U : 0U);
    wl_display_flush(display);
  };
}

Keyboard mutter_keyboard() {
  using Message = std::unique_ptr<DBusMessage, void (*)(DBusMessage*)>;
  static constexpr const char* service = "org.gnome.Mutter.RemoteDesktop";
  static constexpr const char* session_type = "org.gnome.Mutter.RemoteDesktop.Session";
  const auto call = [](const char* path, const char* type, const char* method) {
    return Message{dbus_message_new_method_call(service, path, type, method), dbus_message_unref};
  };
  DBusConnection* const bus = dbus_bus_get(DBUS_BUS_SESSION, nullptr);
  const auto ask = [bus](const Message& question) {
    Message answer{dbus_connection_send_with_reply_and_block(bus, question.get(), -1, nullptr),
                   dbus_message_unref};
    if (!answer) throw std::runtime_error("mutter offers no remote desktop.");
    return answer;
  };

  const Message created = ask(call("/org/gnome/Mutter/RemoteDesktop", service, "CreateSession"));
  const char* path = nullptr;
  dbus_message_get_args(created.get(), nullptr, DBUS_TYPE_OBJECT_PATH, &path, DBUS_TYPE_INVALID);
  ask(call(path, session_type, "Start"));
  return [=, session = std::string{path}](std::uint32_t code, bool down, const Process&) {
    const Message key = call(session.c_str(), session_type, "NotifyKeyboardKeycode");
    const dbus_bool_t state = down ? 1 : 0;
    dbus_message_append_args(key.get(), DBUS_TYPE_UINT32, &code, DBUS_TYPE_BOOLEAN, &state,
                             DBUS_TYPE_INVALID);
    dbus_message_set_no_reply(key.get(), 1);
    dbus_connection_send(bus, key.get(), nullptr);
    dbus_connection_flush(bus);
  };
}

// Real-time signals are queued, so none is lost.
int signal_of(std::uint32_t code) { return code == KEY_ESC ? SIGRTMIN + 1 : SIGRTMIN; }

sigset_t key_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, signal_of(KEY_SPACE));
  sigaddset(&signals, signal_of(KEY_ESC));
  return signals;
}

}  // namespace

Keyboard keyboard_of(const std::string& display) {
  if (display == "wayland") return sway_keyboard();
  if (display == "kwin") return kwin_keyboard();
  if (display == "mutter") return mutter_keyboard();
  return [](std::uint32_t code, bool down, const Process& loop) {
    if (down && (code == KEY_SPACE || code == KEY_ESC)) loop.signal(signal_of(code));
  };
}

void block_key_signals() {
  const sigset_t signals = key_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void listen_for_key_signals(std::function<void(std::uint32_t code)> press) {
  std::thread{[press = std::move(press)] {
    const sigset_t signals = key_signals();
    for (int number = 0; sigwait(&signals, &number) == 0;) {
      press(number == signal_of(KEY_ESC) ? KEY_ESC : KEY_SPACE);
    }
  }}.detach();
}
