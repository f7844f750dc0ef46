#include "backends/glfw/glfw_input.hpp"

#include <array>
#include <utility>
#include <vector>

#include "backends/glfw/glfw_layout.hpp"
#include "backends/glfw/glfw_window.hpp"

namespace mainspring::detail {
namespace {

static_assert(static_cast<int>(Key::digit_9) == GLFW_KEY_9 &&
              static_cast<int>(Key::right_bracket) == GLFW_KEY_RIGHT_BRACKET &&
              static_cast<int>(Key::end) == GLFW_KEY_END &&
              static_cast<int>(Key::pause) == GLFW_KEY_PAUSE &&
              static_cast<int>(Key::f25) == GLFW_KEY_F25 &&
              static_cast<int>(Key::keypad_equal) == GLFW_KEY_KP_EQUAL &&
              static_cast<int>(Key::menu) == GLFW_KEY_LAST &&
              mouse_button_count == GLFW_MOUSE_BUTTON_LAST + 1);

GlfwInput& input_of(GLFWwindow* window) { return GlfwWindow::of(window).input(); }

Modifiers convert_modifiers(int bits) {
  const auto has = [bits](int bit) { return (bits & bit) != 0; };
  return {has(GLFW_MOD_SHIFT), has(GLFW_MOD_CONTROL),   has(GLFW_MOD_ALT),
          has(GLFW_MOD_SUPER), has(GLFW_MOD_CAPS_LOCK), has(GLFW_MOD_NUM_LOCK)};
}

GLFWcursor* make_cursor(const Cursor& cursor) {
  if (const auto* const image = std::get_if<CursorImage>(&cursor)) {
    const GLFWimage pixels = as_glfw_image(image->picture);
    return glfwCreateCursor(&pixels, image->hot_x, image->hot_y);
  }
  // GLFW numbers its shapes in our order. Where the theme lacks one, null gives the arrow.
  const GlfwErrors for_missing_shapes;
  return glfwCreateStandardCursor(GLFW_ARROW_CURSOR +
                                  static_cast<int>(std::get<CursorShape>(cursor)));
}

}  // namespace

GlfwInput::GlfwInput(GLFWwindow* window, std::function<void(EventData)> emit)
    : window_(window), emit_(std::move(emit)) {
  glfwSetInputMode(window, GLFW_LOCK_KEY_MODS, GLFW_TRUE);
  glfwSetKeyCallback(window, [](GLFWwindow* in, int key, int scancode, int action, int modifiers) {
    input_of(in).on_key(key, scancode, action, modifiers);
  });
  glfwSetCharCallback(window, [](GLFWwindow* in, unsigned code_point) {
    input_of(in).emit_(TextEntered{code_point});
  });
  glfwSetCursorPosCallback(window, [](GLFWwindow* in, double x, double y) {
    input_of(in).on_move({x, y});
  });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* in, int button, int action, int modifiers) {
    input_of(in).on_button(button, action, modifiers);
  });
  glfwSetScrollCallback(window, [](GLFWwindow* in, double dx, double dy) {
    input_of(in).emit_(MouseScrolled{dx, dy, input_of(in).held_modifiers()});
  });
  glfwSetCursorEnterCallback(window, [](GLFWwindow* in, int inside) {
    input_of(in).continuous_ = false;
    input_of(in).emit_(MouseCrossed{inside == GLFW_TRUE});
  });
  glfwSetDropCallback(window, [](GLFWwindow* in, int count, const char** names) {
    const std::vector<std::string> paths(names, names + count);
    input_of(in).emit_(FilesDropped{paths});
  });
}

GlfwInput::~GlfwInput() { glfwDestroyCursor(cursor_); }

void GlfwInput::on_key(int key, int scancode, int action, int modifiers) {
  const Key position = key == GLFW_KEY_UNKNOWN ? Key::unknown : static_cast<Key>(key);
  const char32_t letter = letter_of(key, scancode);
  const Modifiers held = convert_modifiers(modifiers);
  if (action == GLFW_RELEASE) {
    emit_(KeyReleased{position, held, letter, scancode});
  } else {
    emit_(KeyPressed{position, action == GLFW_REPEAT, held, letter, scancode});
  }
}

// GLFW gives a scroll none. On X11 those of a key event are from before that key.
Modifiers GlfwInput::held_modifiers() const {
  const auto either = [this](int left, int right) {
    return glfwGetKey(window_, left) == GLFW_PRESS || glfwGetKey(window_, right) == GLFW_PRESS;
  };
  return {either(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT),
          either(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL),
          either(GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT),
          either(GLFW_KEY_LEFT_SUPER, GLFW_KEY_RIGHT_SUPER)};
}

void GlfwInput::on_move(Point to) {
  if (skips_moves_) return;
  const Point from = std::exchange(continuous_, true) ? pointer_ : to;
  pointer_ = to;
  emit_(MouseMoved{to.x, to.y, to.x - from.x, to.y - from.y});
}

void GlfwInput::on_button(int button, int action, int modifiers) {
  // glfwGetCursorPos() would say where the pointer is now, and not where it was at the click.
  const auto which = static_cast<MouseButton>(button);
  const Modifiers held = convert_modifiers(modifiers);
  if (action == GLFW_RELEASE) {
    emit_(MouseReleased{which, pointer_.x, pointer_.y, held});
  } else {
    emit_(MousePressed{which, pointer_.x, pointer_.y, held,
                       clicks_.count(which, pointer_, Clock::now())});
  }
}

void GlfwInput::set_cursor(const Cursor& cursor) {
  GLFWcursor* const old = std::exchange(cursor_, make_cursor(cursor));
  glfwSetCursor(window_, cursor_);
  glfwDestroyCursor(old);
}

void GlfwInput::set_mode(CursorMode mode) {
  // The third is GLFW_CURSOR_CAPTURED, which `Feature::confined_cursor` keeps from GLFW 3.3.
  static constexpr std::array modes{GLFW_CURSOR_NORMAL, GLFW_CURSOR_HIDDEN,
                                    GLFW_CURSOR_DISABLED + 1, GLFW_CURSOR_DISABLED};
  const int wanted = modes.at(static_cast<std::size_t>(mode));
  if (glfwGetInputMode(window_, GLFW_CURSOR) == wanted) return;
  if (glfwRawMouseMotionSupported() == GLFW_TRUE) {
    glfwSetInputMode(window_, GLFW_RAW_MOUSE_MOTION, GLFW_TRUE);  // It applies while locked.
  }
  glfwSetInputMode(window_, GLFW_CURSOR, wanted);
  skip_stale_moves();
}

void GlfwInput::warp(Point to) {
  glfwSetCursorPos(window_, to.x, to.y);
  skip_stale_moves();
}

// GLFW has just moved the pointer, and the moves from before that are still queued. Each would
// read as a jump. Asking for the position is a round trip, so afterwards they have all arrived.
void GlfwInput::skip_stale_moves() {
  glfwGetCursorPos(window_, nullptr, nullptr);
  skips_moves_ = true;
}

void GlfwInput::after_events() {
  if (!std::exchange(skips_moves_, false)) return;
  Point now;
  glfwGetCursorPos(window_, &now.x, &now.y);
  continuous_ = false;
  on_move(now);
}

}  // namespace mainspring::detail
