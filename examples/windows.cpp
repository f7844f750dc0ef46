// Two windows. The second asks before it closes: Y closes it and N keeps it. O opens it again.

#include <epoxy/gl.h>

#include <cmath>
#include <mainspring/flags.hpp>
#include <mainspring/mainspring.hpp>

namespace ms = mainspring;

namespace {

void clear(float red, float green, float blue) {
  glClearColor(red, green, blue, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

class Windows final : public ms::Application {
 public:
  Windows() : Application({.window = {.title = "Windows", .size = {560, 400}}}) { open_document(); }

 private:
  void open_document() {
    document_ = open_window({.title = "Document", .size = {400, 300}});
    asking_ = false;
  }

  void ask(bool asking) {
    asking_ = asking;
    document_->set_title(asking ? "Document: really close? (Y/N)" : "Document");
    if (asking) document_->request_attention();
  }

  void on_event(ms::Event& event) override {
    ms::EventDispatcher{event}
        .dispatch<ms::WindowClose>([&](ms::WindowClose& request) {
          if (event.window != document_->id()) return;
          request.keep_open();
          ask(true);
        })
        .dispatch<ms::KeyPressed>([&](const ms::KeyPressed& pressed) {
          if (pressed.key == ms::Key::escape) quit();
          // Letters, not positions, so that the answer is right on any layout.
          if (document_->is_closed()) {
            if (pressed.letter == U'o') open_document();
          } else if (asking_) {
            if (pressed.letter == U'y') close_window(*document_);
            if (pressed.letter == U'n') ask(false);
          }
        });
  }

  void on_update(ms::Frame& frame) override {
    const auto pulse = static_cast<float>(0.5 + 0.1 * std::sin(3 * frame.seconds()));
    frame.draw([pulse] { clear(0.1F, 0.25F, pulse); });
    if (document_->is_closed()) return;
    const bool held = frame.input(*document_).down(ms::MouseButton::left);
    frame.draw(*document_, [pulse, held, asking = asking_] {
      clear(asking ? 0.8F : 0.1F, asking ? 0.2F : pulse, held ? 0.8F : 0.2F);
    });
  }

  std::shared_ptr<ms::Window> document_;
  bool asking_ = false;
};

}  // namespace

std::unique_ptr<ms::Application> ms::create_application(Arguments arguments) {
  return Flags{"Two windows, one of which asks before it closes."}.create<Windows>(arguments);
}
