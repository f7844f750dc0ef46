#include <mainspring/events/input.hpp>
#include <mainspring/events/mailbox.hpp>

#include "support/support.hpp"

namespace {

TEST(Event, PrintsItsNameAndFieldsWithTextEscaped) {
  EXPECT_EQ(fmt::format("{}", ms::Event{ms::KeyPressed{ms::Key::left_alt, true, {.shift = true}}}),
            R"(key_pressed key=left_alt repeat=true modifiers=shift letter="" scancode=0)");
  EXPECT_EQ(to_string(ms::Event{ms::TextEntered{U'\n'}}), R"(text_entered text="\n")");
  EXPECT_EQ(to_string(ms::Event{ms::MouseScrolled{0, -1.5}}),
            "mouse_scrolled dx=0 dy=-1.5 modifiers=none");
}

TEST(Event, EachNameLeadsBackToItsKey) {
  EXPECT_EQ(ms::name_of(ms::Key::a), "a");
  EXPECT_EQ(ms::name_of(ms::Key::menu), "menu");
  EXPECT_EQ(ms::from_name<ms::Key>("f12"), ms::Key::f12);
  EXPECT_EQ(ms::from_name<ms::Key>("keypad_enter"), ms::Key::keypad_enter);
  EXPECT_FALSE(ms::from_name<ms::Key>(""));
  EXPECT_EQ(ms::name_of(static_cast<ms::Key>(9999)), "");
}

TEST(Event, HasCategories) {
  const ms::Event click{ms::MousePressed{}};
  EXPECT_TRUE(click.in(ms::Category::mouse) && click.in(ms::Category::input));
  EXPECT_FALSE(click.in(ms::Category::keyboard) || click.in(ms::Category::window));
}

TEST(Event, OwnsWhatItViews) {
  auto paths = std::make_unique<std::vector<std::string>>(1, std::string(100, 'p'));
  const std::vector<ms::Event> copies(2, ms::Event{ms::FilesDropped{*paths}});
  paths.reset();
  EXPECT_EQ(copies[1].get_if<ms::FilesDropped>()->paths[0], std::string(100, 'p'));
}

TEST(Event, ItsDataCanBeCopiedAndKeptAfterItHasGone) {
  const std::string text(100, 'p');
  std::optional<ms::Event> event{ms::FilesDropped{std::array{text}}};
  const ms::FilesDropped dropped = *event->get_if<ms::FilesDropped>();
  event = ms::Event{ms::GamepadConnected{0, std::string{text}}};
  const ms::GamepadConnected connected = *event->get_if<ms::GamepadConnected>();
  event.reset();
  EXPECT_EQ(dropped.paths.front(), text);
  EXPECT_EQ(connected.model, text);
}

TEST(EventDispatcher, PicksByTypeAndStopsOnceHandled) {
  struct Scored {
    int points;
  };
  ms::Event event{Scored{7}};
  Journal journal;
  ms::EventDispatcher{event}
      .dispatch<ms::KeyPressed>([&](auto&) { journal.add("key"); })
      .dispatch<int>([&](int) { journal.add("int"); })
      .dispatch<Scored>([&](const Scored& scored) { journal.add(std::to_string(scored.points)); })
      .dispatch<Scored>([](auto&) { return true; })
      .dispatch<Scored>([&](auto&) { journal.add("too late"); });
  EXPECT_EQ(journal.text(), "7");
  EXPECT_TRUE(event.handled);
}

ms::Input after(std::initializer_list<ms::EventData> events, ms::Input input = {},
                bool captured = false) {
  input.advance();
  for (const ms::EventData& event : events) input.apply(ms::Event{event}, captured);
  return input;
}

TEST(Input, ATapWithinAFrameIsBothPressedAndReleased) {
  const ms::KeyPressed down{ms::Key::a};
  const ms::KeyReleased up{ms::Key::a};
  const ms::Input input = after({down, up, down, ms::KeyPressed{ms::Key::a, true}, up});
  EXPECT_TRUE(input.pressed(ms::Key::a) && input.released(ms::Key::a));
  EXPECT_FALSE(input.down(ms::Key::a));
  EXPECT_EQ(input.presses(ms::Key::a), 2);
  EXPECT_FALSE(after({}, input).pressed(ms::Key::a));
}

TEST(Input, SumsMotionScrollAndText) {
  const ms::Input input =
      after({ms::MouseMoved{5, 6, 1, 2}, ms::MouseMoved{8, 6, 3, 0}, ms::MouseScrolled{0, 1},
             ms::MouseScrolled{0, 2}, ms::TextEntered{U'\u00E9'}, ms::TextEntered{U'!'}});
  EXPECT_EQ(input.pointer(), (ms::Point{8, 6}));
  EXPECT_EQ(input.pointer_delta(), (ms::Point{4, 2}));
  EXPECT_EQ(input.scroll(), (ms::Point{0, 3}));
  EXPECT_EQ(input.text(), "\xC3\xA9!");
}

TEST(Input, NothingSticksAfterLostFocusACaptureOrAnUnplugging) {
  const ms::Input held =
      after({ms::KeyPressed{ms::Key::w}, ms::MousePressed{}, ms::GamepadConnected{1},
             ms::GamepadPressed{1}, ms::GamepadMoved{1, ms::GamepadAxis::left_x, 1}});
  EXPECT_TRUE(held.down({ms::GamepadButton::a, 1}));
  EXPECT_FALSE(held.down(ms::GamepadButton::a));

  const ms::Input unfocused = after({ms::WindowFocused{false}}, held);
  EXPECT_FALSE(unfocused.down(ms::Key::w) || unfocused.down(ms::MouseButton::left));
  EXPECT_TRUE(unfocused.released(ms::Key::w));

  const ms::Input captured =
      after({ms::KeyReleased{ms::Key::w}, ms::KeyPressed{ms::Key::s}}, held, true);
  EXPECT_FALSE(captured.down(ms::Key::w) || captured.down(ms::Key::s));

  const ms::Input unplugged = after({ms::GamepadDisconnected{1}}, held);
  EXPECT_FALSE(unplugged.connected(1) || unplugged.down({ms::GamepadButton::a, 1}));
  EXPECT_EQ(unplugged.axis(ms::GamepadAxis::left_x, 1), 0);
}

TEST(Input, IgnoresValuesOutOfRange) {
  const auto key = static_cast<ms::Key>(60000);
  const ms::Input input =
      after({ms::KeyPressed{key}, ms::GamepadPressed{99}, ms::GamepadMoved{-1, {}, 1}});
  EXPECT_FALSE(input.down(key) || input.down({ms::GamepadButton::a, 99}));
  EXPECT_EQ(input.axis(ms::GamepadAxis::left_x, -1), 0);
}

TEST(EventMailbox, MergesNothingWithoutABacklog) {
  ms::EventMailbox mailbox;
  for (int i = 0; i < 500; ++i) mailbox.post(ms::Event{ms::MouseMoved{}});
  std::vector<ms::Event> events;
  mailbox.take(events);
  EXPECT_EQ(events.size(), 500U);
}

TEST(EventMailbox, AMinuteOfAnEightKilohertzMouseKeepsEveryPressAndTheSumUnderTenMegabytes) {
  ms::EventMailbox mailbox;
  for (int i = 1; i <= 8000 * 60; ++i) {
    mailbox.post(ms::Event{ms::MouseMoved{double(i), 0, 1, 0}});
    if (i % 400 != 0) continue;
    for (const ms::EventData& event : std::initializer_list<ms::EventData>{
             ms::KeyPressed{.scancode = i}, ms::TextEntered{U'a'}, ms::KeyReleased{}}) {
      mailbox.post(ms::Event{event});
    }
  }
  std::vector<ms::Event> events;
  mailbox.take(events);
  EXPECT_LT(events.capacity() * sizeof(ms::Event), 1'000'000U);

  ms::Input input;
  int presses = 0;
  for (const ms::Event& event : events) {
    input.apply(event);
    if (const auto* const key = event.get_if<ms::KeyPressed>()) {
      ASSERT_EQ(input.pointer().x, key->scancode);  // No move has crossed a press.
      ++presses;
    }
  }
  EXPECT_EQ(presses, 1200);
  EXPECT_EQ(input.text().size(), 1200U);
  EXPECT_EQ(input.pointer_delta().x, 8000 * 60);
}

TEST(EventMailbox, ALongResizeMergesIntoItsLastSizes) {
  ms::EventMailbox mailbox;
  for (int i = 1; i <= 100'000; ++i) {
    mailbox.post(ms::Event{ms::FramebufferResized{2 * i, 2}, 1});
    mailbox.post(ms::Event{ms::WindowResized{i, 1}, 1});
  }
  std::vector<ms::Event> events;
  mailbox.take(events);
  ASSERT_EQ(events.size(), ms::EventMailbox::merge_from);
  EXPECT_EQ(events.back().get_if<ms::WindowResized>()->width, 100'000);
  EXPECT_EQ(events[events.size() - 2].get_if<ms::FramebufferResized>()->width, 200'000);
}

}  // namespace
