#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/native/linux/pipe_writer.hpp"
#include "platform/native/linux/transfers.hpp"
#include "platform/native/linux/wayland_seat.hpp"

namespace mainspring::detail {

/// The clipboard, through a data device of our own, whose pipes are read and written off thread 0.
/// Some compositors give a drop only to a client's newest device, so this one takes those too.
/// Thread 0.
class WaylandData {
 public:
  explicit WaylandData(const NativeSystem::Toolkit& toolkit);
  WaylandData(const WaylandData&) = delete;
  WaylandData& operator=(const WaylandData&) = delete;
  ~WaylandData();

  void write_clipboard(const std::string& text);
  void fetch_clipboard(const std::function<void(ClipboardText)>& answer,
                       const std::stop_token& stop);
  /// Reads a drop that has come, unless the toolkit's device got it as well.
  void after_events();
  [[nodiscard]] const WaylandSeat& seat() const noexcept { return seat_; }

 private:
  struct Offer {
    explicit Offer(wl_data_offer* announced);
    Offer(const Offer&) = delete;
    Offer& operator=(const Offer&) = delete;
    ~Offer() { wl_data_offer_destroy(proxy); }
    [[nodiscard]] bool has(std::string_view type) const;

    wl_data_offer* const proxy;
    std::vector<std::string> types;
  };

  struct Drag {
    std::unique_ptr<Offer> offer;
    const wl_surface* surface = nullptr;
  };

  [[nodiscard]] std::unique_ptr<Offer> claim(const wl_data_offer* offer);
  void on_enter(std::uint32_t serial, const wl_surface* surface, const wl_data_offer* offer);
  void on_send(int pipe);
  void end_source() noexcept;
  [[nodiscard]] Transfers::Read receive(const Offer& offer, const char* type) const;

  const NativeSystem::Toolkit& toolkit_;
  wl_display* display_ = static_cast<wl_display*>(toolkit_.display);
  WaylandSeat seat_{display_};
  wl_data_device* device_ = nullptr;

  std::unique_ptr<Offer> announced_;  // The next event says what it is for.
  std::unique_ptr<Offer> selection_;
  Drag drag_;
  Drag dropped_;
  unsigned toolkit_drops_ = toolkit_.own_drops();  // As of the last look.

  wl_data_source* source_ = nullptr;
  std::shared_ptr<const std::string> text_;
  std::optional<PipeWriter> writer_;  // From the first paste on.
  Transfers transfers_{toolkit_};
};

}  // namespace mainspring::detail
