#pragma once

#include <wayland-client.h>

#include <ctime>
#include <deque>
#include <random>
#include <string>

#include "support/report.hpp"

/// The one instrument in every loop. It knows nothing of Mainspring: it asks the compositor when
/// each frame was shown, and notes how many key presses that frame had seen.
class Probe {
 public:
  struct Seen {
    int presses = 0;  ///< That the picture shows. For a pointer it is the x coordinate.
    int settled = 0;  ///< In the game: those that have had their full effect,
    int steps = 0;    ///< and the frame's steps.
  };
  struct Frame {
    Seen seen;
    ms::TimePoint started{};
    bool called_back = false;
    std::optional<ms::TimePoint> shown{};
  };

  /// `display` is a kind of tests/rig/with-display. `work` is "random", "spikes", or a number of
  /// milliseconds. `what` is the program, as in `Trial`.
  Probe(std::string display, std::string work, std::string what)
      : program(std::move(what)), kind_(std::move(display)), work_(std::move(work)) {}

  const std::string program;

  [[nodiscard]] bool on_x11() const { return kind_ == "xwayland"; }
  void attach(wl_display* display, wl_surface* surface);

  /// Does the frame's work on the CPU, and returns when it began.
  ms::TimePoint update();
  /// Marks the frame that the next present commits.
  void mark(Seen seen, ms::TimePoint started);
  /// Marks it, and draws it with GL. For a pointer that takes 1 ms.
  void draw(Seen seen, ms::TimePoint started);

  /// Blocks until the frame callback of the last marked frame.
  void wait_for_callback();
  /// With what the compositor has told so far.
  [[nodiscard]] const std::deque<Frame>& frames();
  /// One line for each frame that was shown: what it has seen, its start and its picture, in ms.
  void print();

 private:
  struct Request {
    Probe& probe;
    std::size_t frame;
  };
  void on_callback(std::size_t frame, std::uint32_t milliseconds);
  void on_presented(std::size_t frame, const wl_argument* arguments);
  void read_picture_log();

  std::string kind_;
  std::string work_;
  std::mt19937 random_{1};
  wl_display* display_ = nullptr;
  wl_event_queue* queue_ = nullptr;
  wl_surface* surface_ = nullptr;
  wl_proxy* presentation_ = nullptr;
  clockid_t presentation_clock_ = CLOCK_MONOTONIC;
  std::deque<Frame> frames_;
  std::deque<Request> requests_;
};

/// Each opens a window of this size, counts presses of Space, and ends on Escape.
inline constexpr int window_width = 320;
inline constexpr int window_height = 240;
/// Returns false if there is no peer of that name.
bool run_peer(Probe& probe, const std::string& name);
/// `variant` is a thread mode, "vulkan", "own_loop" or "swap_returns".
void run_ours(Probe& probe, const std::string& variant);
