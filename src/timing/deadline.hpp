#pragma once

#include <cstdint>
#include <optional>

#include "timing/recent.hpp"

namespace mainspring::detail {

/// Finds how long before a refresh the display needs a frame, and then holds that.
///
/// A frame's slack is the time from its hand-over until the refresh that it aims for. The search
/// gives single trial frames less and less of it, and takes finer steps after each miss. So it
/// costs about three missed refreshes. A real deadline jitters, so the result must then pass
/// several trials in a row. Afterwards it stands still, and only repeated misses add a margin.
class Deadline {
 public:
  /// Starts a search from a slack that is known to be enough, down to `least`. A trial below zero
  /// shows what the display does with a late frame.
  void search(Duration enough, Duration least, Duration period) noexcept;
  /// Takes a slack on trust, for a display that never tells of a miss.
  void assume(Duration enough) noexcept;

  /// The display may have changed, so the search goes on from its result.
  void doubt() noexcept;

  /// The least slack that is known to be enough, and what misses have added to it.
  [[nodiscard]] Duration enough() const noexcept { return enough_; }
  [[nodiscard]] Duration margin() const noexcept { return margin_; }
  [[nodiscard]] bool has_tried() const noexcept { return tried_; }

  /// Whether some trial has missed a whole refresh. With variable refresh none does.
  [[nodiscard]] bool is_sharp() const noexcept { return is_sharp_; }
  /// Whether the display keeps a fixed rate, and yet shows a frame that is a little late at once.
  [[nodiscard]] bool forgives() const noexcept { return forgives_; }
  /// Whether no result holds up, so that something else must be wrong.
  [[nodiscard]] bool is_lost() const noexcept {
    return failed_confirmations_ > 7 || margin_ > period_;
  }

  /// Counts a frame. Returns whether the margin has just become smaller.
  bool tick() noexcept;
  /// The slack to give the next frame, if that is to be a trial.
  [[nodiscard]] std::optional<Duration> trial() const noexcept;

  /// A trial had `slack`, and was shown in its refresh. `lateness` may be only jitter, and is
  /// if the display is known to have a `fixed_rate`.
  void passed(Duration slack, Duration lateness, bool fixed_rate) noexcept;
  /// It was shown a refresh late.
  void failed(Duration slack) noexcept;

  /// Another frame was late, although it had enough slack. `stands_for_many` says that the clock
  /// would tell the same of any number of misses since its last news.
  void missed(bool stands_for_many) noexcept;

 private:
  enum class Phase : std::uint8_t { searching, checking, confirming, holding };

  void resume(Duration less) noexcept;
  void confirm() noexcept;

  Phase phase_ = Phase::holding;
  bool tried_ = false;
  bool forgives_ = false;
  Duration period_{};
  Duration enough_{};
  Duration margin_{};
  Duration given_back_{};  // A margin that was dropped, and may turn out to be needed.

  Duration trial_{}, step_{}, least_{};
  Duration last_pass_{}, last_failure_{};
  Recent<16> needs_;  // Of the trials that confirm the result.
  bool is_sharp_ = false;
  int failed_confirmations_ = 0;

  // In frames.
  std::int64_t now_ = 0;
  std::int64_t next_trial_ = 0;
  std::int64_t next_check_ = 0;
  std::optional<std::int64_t> last_miss_;
  std::int64_t calm_since_ = 0;
  std::int64_t calm_needed_ = 0;
};

}  // namespace mainspring::detail
