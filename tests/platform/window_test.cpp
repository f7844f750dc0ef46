#include "backends/glfw/gamepad_tracker.hpp"
#include "platform/click_counter.hpp"
#include "support/gl.hpp"
#include "support/support.hpp"

namespace {

class HeadlessWindow : public testing::Test {
 protected:
  std::shared_ptr<ms::Window> open(const ms::WindowOptions& options) {
    return platform->open_window(options, [this](const ms::Event& event) {
      EXPECT_TRUE(platform->main_queue().is_current());
      events.add(to_string(event));
    });
  }
  void pump() { platform->run_once({}); }

  Journal events;
  std::unique_ptr<ms::Platform> platform = ms::Platform::headless();
  const ms::WindowOptions no_gl{.size = {100, 50}, .gl = {.api = ms::GlApi::none}};
};

TEST_F(HeadlessWindow, ASetterShowsOnlyWithItsEventAndTheLastCallWins) {
  const auto window = open(no_gl);
  std::thread{[&] {
    for (int width = 1; width <= 300; ++width) window->set_size({width, 200});
  }}.join();
  EXPECT_EQ(window->size(), (ms::Size{100, 50}));
  pump();
  EXPECT_EQ(window->size(), (ms::Size{300, 200}));
  EXPECT_EQ(events.text(),
            "framebuffer_resized width=300 height=200 window_resized width=300 height=200");
}

TEST_F(HeadlessWindow, ComesBackFromFullscreenAndKeepsItsLimits) {
  const auto window = open(no_gl);
  window->set_fullscreen(ms::Fullscreen{});
  pump();
  EXPECT_TRUE(window->state().fullscreen);
  EXPECT_EQ(window->framebuffer_size(), platform->monitors().at(0).mode.size);
  window->set_fullscreen(std::nullopt);
  window->set_limits({.smallest = ms::Size{120, 10}});
  pump();
  EXPECT_EQ(window->size(), (ms::Size{120, 50}));
}

TEST_F(HeadlessWindow, OpensAndClosesFromAnotherThread) {
  std::shared_ptr<ms::Window> window;
  std::thread{[&] { window = open(no_gl); }}.join();
  EXPECT_TRUE(
      contains(message_of([&] { std::ignore = window->native_handles(); }), "WindowOpened"));
  pump();
  EXPECT_TRUE(contains(events.text(), "window_opened"));
  std::thread{[&] { platform->close_window(*window); }}.join();
  EXPECT_TRUE(window->is_closed());
  platform.reset();
  window->minimize();
  EXPECT_FALSE(window->state().minimized);
  EXPECT_EQ(window->native_handles().window, 0U);
}

TEST_F(HeadlessWindow, RefusesBadValuesByName) {
  const auto window = open(no_gl);
  const ms::Picture dot{{1, 1}, {{}}};
  const std::vector<std::pair<std::function<void()>, const char*>> mistakes{
      {[&] { window->set_title("\xFF"); }, "not UTF-8"},
      {[&] { window->set_title(std::string("a\0b", 3)); }, "NUL"},
      {[&] { platform->set_clipboard("\xC3"); }, "not UTF-8"},
      {[&] {
         window->set_icon({{{16, 16}, dot.pixels}});
       },
       "16x16 but has 1 pixels"},
      {[&] {
         window->set_icon({{{2000, 1}, std::vector<ms::Color>(2000)}});
       },
       "at most 1024"},
      {[&] {
         window->set_cursor(ms::CursorImage{dot, 1, 0});
       },
       "hot_x"},
      {[&] { window->set_opacity(std::nan("")); }, "0 to 1"},
      {[&] {
         window->set_limits({ms::Size{9, 9}, ms::Size{5, 20}});
       },
       "exceeds"},
      {[&] { window->make_current(); }, "GlApi::none"},
      {[&] { platform->listen({}, {.dead_zone = 1}); }, "dead zone"}};
  for (const auto& [mistake, message] : mistakes)
    EXPECT_TRUE(contains(message_of(mistake), message));
  EXPECT_THROW(std::ignore = platform->vulkan_extensions(), ms::PlatformError);
}

class OffscreenGl : public HeadlessWindow {};

TEST_F(OffscreenGl, TheContextIsOnOneThreadAtATime) {
  const auto window = open({.size = {8, 8}});
  window->make_current();
  std::thread{[&] {
    EXPECT_TRUE(contains(message_of([&] { window->make_current(); }), "release_context()"));
    EXPECT_THROW(window->swap_buffers(), ms::UsageError);
    EXPECT_THROW(platform->close_window(*window), ms::UsageError);
    EXPECT_THROW(platform->run_once(), ms::UsageError);
  }}.join();
  window->release_context();
  std::thread{[&] {
    window->make_current();
    window->swap_buffers();
    window->release_context();
  }}.join();
}

TEST_F(OffscreenGl, TheContextHasWhatTheOptionsAskFor) {
  const auto window = open({.size = {8, 8}, .gl = {.srgb = true, .debug = true}});
  window->make_current();
  const Gl gl{*window};
  EXPECT_EQ(gl.integers(GL_CONTEXT_PROFILE_MASK)[0], GL_CONTEXT_CORE_PROFILE_BIT);
  EXPECT_NE(gl.integers(GL_CONTEXT_FLAGS)[0] & GL_CONTEXT_FLAG_DEBUG_BIT, 0);
  EXPECT_EQ(gl.attachment(GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE), 24);
  EXPECT_EQ(gl.attachment(GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE), 8);
  platform->close_window(*window);

  const auto es = open({.size = {8, 8}, .gl = {.api = ms::GlApi::es, .major = 3, .minor = 0}});
  es->make_current();
  EXPECT_TRUE(contains(Gl{*es}.version(), "OpenGL ES 3"));
}

TEST_F(OffscreenGl, TheFramebufferIsMultisampled) {
  const auto window = open({.size = {8, 8}, .gl = {.samples = 4}});
  window->make_current();
  EXPECT_EQ(Gl{*window}.integers(GL_SAMPLES)[0], 4);
}

TEST_F(OffscreenGl, AVersionThatCannotBeHadNamesItselfAndTheFix) {
  const auto message =
      message_of<ms::PlatformError>([&] { open({.gl = {.major = 9, .minor = 9}}); });
  EXPECT_TRUE(contains(message, "OpenGL 9.9 core is not available"));
  EXPECT_TRUE(contains(message, "lower version"));
}

TEST(ClickCounter, CountsPressesThatAreCloseInTimeAndPlace) {
  ms::detail::ClickCounter clicks;
  const auto click = [&](double x, ms::Duration time, ms::MouseButton button = {}) {
    return clicks.count(button, {x, 0}, ms::TimePoint{time});
  };
  EXPECT_EQ(click(0, 0ms), 1);
  EXPECT_EQ(click(2, 200ms), 2);
  EXPECT_EQ(click(2, 500ms), 3);
  EXPECT_EQ(click(2, 1000ms), 1);
  EXPECT_EQ(click(20, 1100ms), 1);
  EXPECT_EQ(click(20, 1200ms, ms::MouseButton::right), 1);
}

// No device can be plugged in where the tests run, so this is the layer above GLFW's calls.
TEST(GamepadTracker, TurnsSamplesIntoEventsWithARoundDeadZone) {
  std::string events;
  ms::detail::GamepadTracker tracker{
      0.25, [&](ms::EventData data) { events += to_string(ms::Event{std::move(data)}) + ";"; }};
  const auto after = [&](const std::optional<ms::detail::GamepadSample>& sample) {
    tracker.update(2, sample);
    return std::exchange(events, {});
  };
  EXPECT_EQ(after(std::nullopt), "");
  ms::detail::GamepadSample sample{.model = "Pad", .axes = {0.125, 0.125, 0, 0, -0.75, -1}};
  EXPECT_EQ(after(sample), R"(gamepad_connected gamepad=2 model="Pad";)");
  EXPECT_TRUE(tracker.any_connected());

  sample.buttons[1] = true;
  sample.axes = {0.625, 0, 0, 0, -1, 1};
  EXPECT_EQ(after(sample),
            "gamepad_pressed gamepad=2 button=b;gamepad_moved gamepad=2 axis=left_x value=0.5;"
            "gamepad_moved gamepad=2 axis=right_trigger value=1;");
  EXPECT_EQ(after(sample), "");
  EXPECT_EQ(after(std::nullopt),
            "gamepad_released gamepad=2 button=b;gamepad_moved gamepad=2 axis=left_x value=0;"
            "gamepad_moved gamepad=2 axis=right_trigger value=0;gamepad_disconnected gamepad=2;");
  EXPECT_FALSE(tracker.any_connected());
}

}  // namespace
