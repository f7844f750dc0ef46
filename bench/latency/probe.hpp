#pragma once

#include <wayland-client.h>

#include <deque>
#include <random>
#include <string>

#include "support/report.hpp"

/// The one instrument in every loop. It knows nothing of Mainspring: it asks the compositor when
/// each frame was used, and notes how many key presses that frame had seen.
class Probe {
 public:
  /// `work` is "random", "spikes", or a number of milliseconds.
  explicit Probe(std::string work) : work_(std::move(work)) {}

  void attach(wl_display* display, wl_surface* surface);
  /// The frame's work on the CPU.
  void update();
  /// Draws, and marks the frame that the next swap commits.
  void draw(int presses_seen);
  /// Blocks until the compositor has used the last marked frame.
  void wait_for_callback();
  /// One line for each frame: its presses and its time in milliseconds.
  void print() const;

 private:
  struct Frame {
    int presses;
    std::optional<std::uint32_t> shown_ms;
  };

  std::string work_;
  std::mt19937 random_{1};
  wl_display* display_ = nullptr;
  wl_event_queue* queue_ = nullptr;
  wl_surface* surface_ = nullptr;
  std::deque<Frame> frames_;
};

/// Each opens a window of this size, counts presses of Space, and ends on Escape.
inline constexpr int window_width = 320;
inline constexpr int window_height = 240;
void run_glfw(Probe& probe, bool wait_for_callback);
void run_sdl3(Probe& probe);
/// `variant` is a thread mode, "swap_returns" or "swap_returns_stepped".
void run_ours(Probe& probe, const std::string& variant);
