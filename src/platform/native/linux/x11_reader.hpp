#pragma once

#include <optional>
#include <string>

#include "platform/native/linux/transfers.hpp"
#include "platform/native/linux/x11_connection.hpp"

namespace mainspring::detail {

/// Reads selections over a connection of its own, so that it can give up if the owner hangs. Each
/// call blocks, and throws `PlatformError`.
class X11Reader : public X11Connection {
 public:
  X11Reader(const std::string& display_name, const TransferLimits& limits)
      : X11Connection(display_name), limits_(limits) {}

  [[nodiscard]] std::string clipboard();
  /// Nothing if the selection has no owner, or no such form.
  [[nodiscard]] std::optional<std::string> convert(Atom selection, Atom form,
                                                   Time time = CurrentTime);

 private:
  Atom take_property(std::string& text);
  XEvent next_event(int type);

  const TransferLimits& limits_;
  Atom property_ = atom("MAINSPRING_SELECTION");
};

}  // namespace mainspring::detail
