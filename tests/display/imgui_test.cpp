#include <mainspring/imgui.hpp>
// It needs imgui.h before it.
#include <imgui_stdlib.h>

#include <mainspring/testing.hpp>

#include "display/desktop.hpp"
#include "rig/x11_seat.hpp"

namespace {

/// ImGui's demo, and a window of our own with a text box at (10, 30) and an image at (10, 60).
class Form final : public Script {
 public:
  explicit Form(ms::Options options) : Script(std::move(options)) {
    update = [this](ms::Frame& frame) {
      frame.draw([](ms::Gpu& gpu) { Gl{gpu}.clear({0, 0, 255, 255}); });
      ImGui::GetStyle().FontSizeBase = font_size;
      ImGui::ShowDemoWindow();
      ImGui::SetNextWindowPos({0, 0}, ImGuiCond_Once);
      ImGui::SetNextWindowSize({200, 200}, ImGuiCond_Once);
      ImGui::Begin("Form");
      ImGui::InputText("text", &text);
      ImGui::SetCursorPos({10, 60});
      // It is dropped in the very frame that shows it.
      ImGui::Image(imgui.use(imgui.upload({{1, 1}, {{0, 255, 0, 255}}})), {20, 20});
      corner = ImGui::GetWindowPos();
      ImGui::End();
      game_input = frame.input();
    };
  }

  ms::ImGuiOverlay& imgui = push_overlay<ms::ImGuiOverlay>();
  std::string text;
  ImVec2 corner;
  float font_size = 13;
  ms::Input game_input;
};

class ImGuiOnX11 : public EveryMode {};
IN_EVERY_MODE(ImGuiOnX11);

TEST_P(ImGuiOnX11, TypingPastingDraggingAndANewFontSizeWork) {
  X11Seat seat;
  ms::Picture picture;
  Form form{{.window = {.size = {1000, 500}, .position = ms::Position{50, 50}},
             .threads = GetParam(),
             .last_picture = [&](const ms::Picture& last) { picture = last; }}};
  form.push_overlay<ms::Inspector>();
  const auto comes_true = [&](auto holds) {
    return eventually([&] { return form.frame_queue().sync(holds); });
  };
  form.run_beside([&] {
    EXPECT_TRUE(eventually([&] { return form.window().state().focused; }));
    form.wait_for_frames(2);
    form.frame_queue().sync([] { ImGui::SetWindowPos("Inspector", {300, 10}); });
    form.wait_for_frames(2);
    const ms::Position at = form.window().state().position.value_or(ms::Position{});
    seat.move_to(at.x + 50, at.y + 35);
    seat.click(1);
    EXPECT_TRUE(comes_true([] { return ImGui::GetIO().WantTextInput; }));
    form.set_clipboard("\xC3\xA9");
    seat.tap(KEY_A);
    seat.key(KEY_LEFTCTRL, true);
    seat.tap(KEY_V);
    seat.key(KEY_LEFTCTRL, false);
    seat.tap(KEY_B);
    EXPECT_TRUE(comes_true([&] {
      return form.text ==
             "a\xC3\xA9"
             "b";
    })) << form.text;

    seat.move_to(at.x + 100, at.y + 8);
    run_command({"xdotool", "mousedown", "1"});
    EXPECT_TRUE(comes_true([] { return ImGui::IsMouseDown(0); }));
    seat.move_by(30, 40);
    EXPECT_TRUE(comes_true([&] { return form.corner.x == 30 && form.corner.y == 40; }));
    run_command({"xdotool", "mouseup", "1"});

    // In split, the frames that ask for the larger atlases are all replaced.
    Latch gate;
    if (GetParam() == ms::Threads::split) form.gl_queue().async([&] { gate.wait(); });
    for (const float size : {40.0F, 90.0F, 14.0F}) {
      form.frame_queue().sync([&] { form.font_size = size; });
      form.wait_for_frames(3);
    }
    gate.open();
    form.gl_queue().sync([] {});
  });
  EXPECT_EQ(picture.at(50, 110), (ms::Color{0, 255, 0, 255}));
  int white = 0;  // The title's letters.
  for (int x = 50; x < 90; ++x) {
    for (int y = 42; y < 58; ++y) white += picture.at(x, y)[0] > 200 ? 1 : 0;
  }
  EXPECT_TRUE(white > 15 && white < 250) << white;
}

TEST(ImGuiOverlay, CapturesWhatImGuiWantsUnlessToldNotToAndNothingSticks) {
  ms::Test<Form> form{ms::Options{.window = {.size = {500, 300}}}};
  form.press(ms::Key::w);
  form.step(2);
  EXPECT_TRUE(form->game_input.down(ms::Key::w));
  form.click({50, 35});
  form.step(4);
  form.release(ms::Key::w);
  form.press(ms::Key::s);
  form.step();
  EXPECT_FALSE(form->game_input.down(ms::Key::w) || form->game_input.down(ms::Key::s));

  form->imgui.set_capture(false);
  form.press(ms::Key::d);
  form.step();
  EXPECT_TRUE(form->game_input.down(ms::Key::d));
}

TEST(ImGuiOverlay, OnDemandItSettlesBlinksAndOtherwiseSleeps) {
  ms::Test<Form> form{ms::Options{.window = {.size = {500, 300}}, .on_demand = true}};
  const auto frames_in = [&](ms::Duration time) {
    const std::uint64_t before = form->statistics().frames;
    form.advance(time);
    return form->statistics().frames - before;
  };
  EXPECT_GE(frames_in(2s), 2U);
  EXPECT_EQ(frames_in(1h), 0U);
  form.click({50, 35});
  form.advance(2s);
  form.type("hello");
  form.advance(2s);
  EXPECT_EQ(form->text, "hello");
  EXPECT_NEAR(static_cast<double>(frames_in(4s)), 10, 1);
  form.tap(ms::Key::enter);
  form.advance(2s);
  EXPECT_EQ(frames_in(1h), 0U);
}

TEST(ImGuiOverlay, FollowsTheScaleAndAGamepad) {
  ms::Test<Form> form{ms::Options{.window = {.size = {500, 300}}}};
  form.send(ms::WindowRescaled{2});
  form.plug_gamepad();
  form.press(ms::GamepadButton::a);
  ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NavEnableGamepad;
  form.step(2);
  EXPECT_EQ(ImGui::GetStyle().FontScaleDpi, 2);
  EXPECT_TRUE(ImGui::IsKeyDown(ImGuiKey_GamepadFaceDown));
  EXPECT_TRUE(
      contains(message_of([&] { form->push_overlay<ms::ImGuiOverlay>(); }), "exists already"));
}

TEST(ImGuiOverlay, AnImageMayOutliveIt) {
  ms::Test<Script> app{ms::Options{.window = {.size = {50, 30}}}};
  auto& imgui = app->push_overlay<ms::ImGuiOverlay>();
  ms::ImGuiImage image = imgui.upload({{1, 1}, {{0, 255, 0, 255}}});
  app.step();
  app->remove_layer(imgui);
  app.step(2);
  EXPECT_EQ(ImGui::GetCurrentContext(), nullptr);
  const auto textures = [&] {
    int count = 0;
    for (GLuint name = 1; name < 10; ++name) count += Gl{app->window()}.is_texture(name) ? 1 : 0;
    return count;
  };
  EXPECT_EQ(textures(), 1);
  image = {};
  app.step();
  EXPECT_EQ(textures(), 0);
}

}  // namespace
