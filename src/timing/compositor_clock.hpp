#pragma once

#include <array>

#include "timing/display_clock.hpp"

namespace mainspring::detail {

/// The clock of a Wayland window. It believes presentation feedback while that comes and is
/// plausible, and otherwise makes do with frame callbacks. It is arithmetic only, and has no lock.
class CompositorClock final : public DisplayClock {
 public:
  /// Comes just before the frame's commit.
  void on_commit(std::uint64_t frame, TimePoint now) noexcept;
  /// The callback has a stamp in milliseconds, whose meaning each compositor chooses.
  void on_callback(std::uint64_t frame, std::uint32_t stamp, TimePoint now) noexcept;
  void on_feedback(const Refresh& refresh, TimePoint now) noexcept;
  void on_other_monitor() noexcept { ++epoch_; }

  [[nodiscard]] Terms terms() const override;
  std::optional<Refresh> next_refresh(std::uint64_t last_frame, const Forecast& now) override;

 private:
  struct Commit {
    std::uint64_t frame = 0;
    TimePoint made{};
    TimePoint called_back{};
    std::optional<Refresh> news{};
    /// The news is of some refresh since the callback, and not always of the first.
    bool maybe_later = false;
  };

  [[nodiscard]] Commit* find(std::uint64_t frame) noexcept;
  [[nodiscard]] TimePoint without_delay(std::uint32_t stamp, TimePoint now) noexcept;
  void change(bool& setting, bool value) noexcept;

  std::array<Commit, 8> commits_{};
  std::uint64_t epoch_ = 0;
  bool uses_feedback_ = false;
  std::uint64_t last_feedback_ = 0;
  std::uint64_t distrust_until_ = 0;  // A frame.
  bool stamps_lag_ = false;           // A callback's stamp is the refresh before its frame's.
  Duration least_offset_{};
};

}  // namespace mainspring::detail
