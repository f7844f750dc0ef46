#include "imgui/input.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <utility>

namespace mainspring::detail {
namespace {

/// Keys that follow one another in both lists.
struct KeyRun {
  Key first;
  Key last;
  ImGuiKey start;
};

constexpr std::array<KeyRun, 30> key_runs{{
    {Key::a, Key::z, ImGuiKey_A},
    {Key::digit_0, Key::digit_9, ImGuiKey_0},
    {Key::f1, Key::f24, ImGuiKey_F1},
    {Key::keypad_0, Key::keypad_equal, ImGuiKey_Keypad0},
    {Key::caps_lock, Key::pause, ImGuiKey_CapsLock},
    {Key::page_up, Key::end, ImGuiKey_PageUp},
    {Key::comma, Key::slash, ImGuiKey_Comma},
    {Key::left_bracket, Key::right_bracket, ImGuiKey_LeftBracket},
    {Key::insert, Key::del, ImGuiKey_Insert},
    {Key::left_alt, Key::left_super, ImGuiKey_LeftAlt},
    {Key::right_alt, Key::menu, ImGuiKey_RightAlt},
    {Key::left_shift, Key::left_shift, ImGuiKey_LeftShift},
    {Key::left_control, Key::left_control, ImGuiKey_LeftCtrl},
    {Key::right_shift, Key::right_shift, ImGuiKey_RightShift},
    {Key::right_control, Key::right_control, ImGuiKey_RightCtrl},
    {Key::space, Key::space, ImGuiKey_Space},
    {Key::apostrophe, Key::apostrophe, ImGuiKey_Apostrophe},
    {Key::semicolon, Key::semicolon, ImGuiKey_Semicolon},
    {Key::equal, Key::equal, ImGuiKey_Equal},
    {Key::grave_accent, Key::grave_accent, ImGuiKey_GraveAccent},
    {Key::world_1, Key::world_1, ImGuiKey_Oem102},
    {Key::world_2, Key::world_2, ImGuiKey_Oem102},
    {Key::escape, Key::escape, ImGuiKey_Escape},
    {Key::enter, Key::enter, ImGuiKey_Enter},
    {Key::tab, Key::tab, ImGuiKey_Tab},
    {Key::backspace, Key::backspace, ImGuiKey_Backspace},
    {Key::right, Key::right, ImGuiKey_RightArrow},
    {Key::left, Key::left, ImGuiKey_LeftArrow},
    {Key::down, Key::down, ImGuiKey_DownArrow},
    {Key::up, Key::up, ImGuiKey_UpArrow},
}};

// ImGui's keys are for shortcuts, so a Latin letter counts for more than its position.
ImGuiKey translate(Key key, char32_t letter) {
  if (letter >= U'a' && letter <= U'z') key = static_cast<Key>(letter - U'a' + U'A');
  for (const KeyRun& run : key_runs) {
    if (key < run.first || key > run.last) continue;
    return static_cast<ImGuiKey>(run.start + static_cast<int>(key) - static_cast<int>(run.first));
  }
  return ImGuiKey_None;
}

void give_gamepad_button(GamepadButton button, bool down) {
  static constexpr std::array<ImGuiKey, gamepad_button_count> keys{
      ImGuiKey_GamepadFaceDown,  ImGuiKey_GamepadFaceRight, ImGuiKey_GamepadFaceLeft,
      ImGuiKey_GamepadFaceUp,    ImGuiKey_GamepadL1,        ImGuiKey_GamepadR1,
      ImGuiKey_GamepadBack,      ImGuiKey_GamepadStart,     ImGuiKey_None,
      ImGuiKey_GamepadL3,        ImGuiKey_GamepadR3,        ImGuiKey_GamepadDpadUp,
      ImGuiKey_GamepadDpadRight, ImGuiKey_GamepadDpadDown,  ImGuiKey_GamepadDpadLeft};
  ImGui::GetIO().AddKeyEvent(keys.at(static_cast<std::size_t>(button)), down);
}

void give_gamepad_axis(GamepadAxis axis, float value) {
  static constexpr std::array<std::pair<ImGuiKey, ImGuiKey>, gamepad_axis_count> directions{
      {{ImGuiKey_GamepadLStickLeft, ImGuiKey_GamepadLStickRight},
       {ImGuiKey_GamepadLStickUp, ImGuiKey_GamepadLStickDown},
       {ImGuiKey_GamepadRStickLeft, ImGuiKey_GamepadRStickRight},
       {ImGuiKey_GamepadRStickUp, ImGuiKey_GamepadRStickDown},
       {ImGuiKey_None, ImGuiKey_GamepadL2},
       {ImGuiKey_None, ImGuiKey_GamepadR2}}};
  const auto [less, more] = directions.at(static_cast<std::size_t>(axis));
  ImGui::GetIO().AddKeyAnalogEvent(less, value < -0.1F, std::max(0.0F, -value));
  ImGui::GetIO().AddKeyAnalogEvent(more, value > 0.1F, std::max(0.0F, value));
}

void give_mouse_button(const auto& click, bool down) {
  if (static_cast<int>(click.button) >= ImGuiMouseButton_COUNT) return;
  ImGui::GetIO().AddMousePosEvent(static_cast<float>(click.x), static_cast<float>(click.y));
  ImGui::GetIO().AddMouseButtonEvent(static_cast<int>(click.button), down);
}

bool is_paste(const Event& event) {
  const auto* const pressed = event.get_if<KeyPressed>();
  if (pressed == nullptr || pressed->repeat) return false;
  const Modifiers held = pressed->modifiers;
  return (translate(pressed->key, pressed->letter) == ImGuiKey_V && (held.control || held.super)) ||
         (pressed->key == Key::insert && held.shift);
}

ImGuiInput& current_input() {
  return *static_cast<ImGuiInput*>(ImGui::GetPlatformIO().Platform_ClipboardUserData);
}

}  // namespace

ImGuiInput::ImGuiInput(Application& app) : app_(app) {
  ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
  platform.Platform_ClipboardUserData = this;
  platform.Platform_GetClipboardTextFn = [](ImGuiContext* /*context*/) {
    return current_input().clipboard_.c_str();
  };
  platform.Platform_SetClipboardTextFn = [](ImGuiContext* /*context*/, const char* text) {
    current_input().clipboard_ = text;
    if (from_utf8(text)) current_input().app_.set_clipboard(text);
  };
}

void ImGuiInput::feed(const Event& event) {
  if (held_.empty() && !is_paste(event)) return give(event);
  held_.push_back(event);
  if (held_.size() > 1) return;
  app_.read_clipboard([weak = weak_from_this()](const ClipboardText& read) {
    if (const auto self = weak.lock()) self->on_clipboard(read);
  });
}

void ImGuiInput::on_clipboard(const ClipboardText& read) {
  clipboard_ = read.text;
  const std::vector<Event> held = std::exchange(held_, {});
  give(held.front());
  std::for_each(held.begin() + 1, held.end(), [this](const Event& event) { feed(event); });
}

void ImGuiInput::give(const Event& event) {
  ImGuiIO& io = ImGui::GetIO();
  keys_.advance();
  keys_.apply(event);
  count_ = event.get_if<MouseMoved>() != nullptr ? std::max(count_, 1) : count_ + 1;
  Event copy = event;
  EventDispatcher{copy}
      .dispatch<KeyPressed>(
          [&](const auto& key) { give_key(key.key, key.letter, key.modifiers, true); })
      .dispatch<KeyReleased>(
          [&](const auto& key) { give_key(key.key, key.letter, key.modifiers, false); })
      .dispatch<TextEntered>([&](const auto& text) { io.AddInputCharacter(text.code_point); })
      .dispatch<MouseMoved>([&](const auto& move) {
        io.AddMousePosEvent(static_cast<float>(move.x), static_cast<float>(move.y));
      })
      .dispatch<MouseCrossed>([&](const auto& crossed) {
        if (!crossed.inside && !ImGui::IsAnyMouseDown()) io.AddMousePosEvent(-FLT_MAX, -FLT_MAX);
      })
      .dispatch<MousePressed>([](const auto& click) { give_mouse_button(click, true); })
      .dispatch<MouseReleased>([](const auto& click) { give_mouse_button(click, false); })
      .dispatch<MouseScrolled>([&](const auto& wheel) {
        io.AddMouseWheelEvent(static_cast<float>(wheel.dx), static_cast<float>(wheel.dy));
      })
      .dispatch<WindowFocused>([&](const auto& focus) { io.AddFocusEvent(focus.focused); })
      .dispatch<GamepadPressed>([](const auto& pad) { give_gamepad_button(pad.button, true); })
      .dispatch<GamepadReleased>([](const auto& pad) { give_gamepad_button(pad.button, false); })
      .dispatch<GamepadMoved>(
          [](const auto& pad) { give_gamepad_axis(pad.axis, static_cast<float>(pad.value)); });
}

void ImGuiInput::give_key(Key key, char32_t letter, Modifiers modifiers, bool down) {
  // On X11 a modifier's own event has the state from before it.
  const auto give_modifier = [&](ImGuiKey modifier, bool held, Key left, Key right) {
    const bool own = key == left || key == right;
    ImGui::GetIO().AddKeyEvent(modifier, own ? keys_.down(left) || keys_.down(right) : held);
  };
  give_modifier(ImGuiMod_Ctrl, modifiers.control, Key::left_control, Key::right_control);
  give_modifier(ImGuiMod_Shift, modifiers.shift, Key::left_shift, Key::right_shift);
  give_modifier(ImGuiMod_Alt, modifiers.alt, Key::left_alt, Key::right_alt);
  give_modifier(ImGuiMod_Super, modifiers.super, Key::left_super, Key::right_super);
  ImGui::GetIO().AddKeyEvent(translate(key, letter), down);
}

int ImGuiInput::take_count() noexcept { return std::exchange(count_, 0); }

bool ImGuiInput::wants(const Event& event) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto is = [&]<class... T>(T... /*types*/) {
    return ((event.get_if<T>() != nullptr) || ...);
  };
  if (is(MouseMoved{}, MousePressed{}, MouseScrolled{})) return io.WantCaptureMouse;
  if (is(KeyPressed{}, TextEntered{})) return io.WantCaptureKeyboard || io.WantTextInput;
  const bool navigates = (io.ConfigFlags & ImGuiConfigFlags_NavEnableGamepad) != 0 && io.NavActive;
  return navigates && is(GamepadPressed{}, GamepadMoved{});
}

}  // namespace mainspring::detail
