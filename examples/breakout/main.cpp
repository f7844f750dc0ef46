// A small, complete game. breakout_test.cpp shows how to test one.

#include <mainspring/flags.hpp>

#include "breakout.hpp"

std::unique_ptr<mainspring::Application> mainspring::create_application(Arguments arguments) {
  std::filesystem::path level;
  return Flags{
      "Breakout. Arrows, pointer or stick to move. Space serves, S is slow motion, P pauses and "
      "shows the options, and F11 is fullscreen."}
      .add("--level", level, "A text file with rows of # and .")
      .create<Breakout>(arguments, level);
}
