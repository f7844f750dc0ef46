#pragma once

#include <mainspring/mainspring.hpp>
#include <thread>

/// F1, F2 and F3 each block one role for a second, to show what the others still do meanwhile.
class StallKeys final : public mainspring::Layer {
  void on_update(mainspring::Frame& frame) override {
    using mainspring::Key;
    const auto stall = [] { std::this_thread::sleep_for(std::chrono::seconds{1}); };
    if (frame.input().pressed(Key::f1)) app().main_queue().async(stall);
    if (frame.input().pressed(Key::f2)) stall();
    if (frame.input().pressed(Key::f3)) app().gl_queue().async(stall);
  }
};
