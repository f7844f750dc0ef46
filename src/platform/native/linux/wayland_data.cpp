#include "platform/native/linux/wayland_data.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "mainspring/core/log.hpp"
#include "platform/native/commit_lock.hpp"

namespace mainspring::detail {
namespace {

void round_trip(wl_display* display) {
  const CommitLock lock;  // It handles the toolkit's events too.
  wl_display_roundtrip(display);
}

}  // namespace
namespace {

constexpr std::array text_types{"text/plain;charset=utf-8", "UTF8_STRING", "text/plain"};
constexpr const char* uri_list = "text/uri-list";

WaylandData& data_of(void* self) { return *static_cast<WaylandData*>(self); }

std::string read_to_end(const Descriptor& pipe, const TransferLimits& limits) {
  pipe.require_open();
  std::string text;
  for (std::vector<char> piece(1U << 16U);; limits.check(text.size())) {
    const ssize_t size = read(pipe.number(), piece.data(), piece.size());
    if (size == 0) return text;
    if (size > 0) {
      text.append(piece.data(), static_cast<std::size_t>(size));
    } else {
      TransferLimits::wait_for(pipe.number());
    }
  }
}

}  // namespace

WaylandData::Offer::Offer(wl_data_offer* announced) : proxy(announced) {
  static constexpr wl_data_offer_listener listener{
      [](void* self, wl_data_offer* /*offer*/, const char* type) {
        static_cast<Offer*>(self)->types.emplace_back(type);
      },
      nullptr, nullptr};
  wl_data_offer_add_listener(proxy, &listener, this);
}

bool WaylandData::Offer::has(std::string_view type) const {
  return std::find(types.begin(), types.end(), type) != types.end();
}

WaylandData::WaylandData(const NativeSystem::Toolkit& toolkit) : toolkit_(toolkit) {
  static constexpr wl_data_device_listener listener{
      .data_offer =
          [](void* self, wl_data_device*, wl_data_offer* offer) {
            data_of(self).announced_ = std::make_unique<Offer>(offer);
          },
      .enter = [](void* self, wl_data_device*, std::uint32_t serial, wl_surface* surface,
                  wl_fixed_t, wl_fixed_t,
                  wl_data_offer* offer) { data_of(self).on_enter(serial, surface, offer); },
      .leave = [](void* self, wl_data_device*) { data_of(self).drag_ = {}; },
      .motion = [](void*, wl_data_device*, std::uint32_t, wl_fixed_t, wl_fixed_t) {},
      .drop = [](void* self,
                 wl_data_device*) { data_of(self).dropped_ = std::move(data_of(self).drag_); },
      .selection =
          [](void* self, wl_data_device*, wl_data_offer* offer) {
            data_of(self).selection_ = data_of(self).claim(offer);
          }};
  if (seat_.seat() == nullptr || seat_.data_devices() == nullptr) return;
  device_ = wl_data_device_manager_get_data_device(seat_.data_devices(), seat_.seat());
  wl_data_device_add_listener(device_, &listener, this);
}

WaylandData::~WaylandData() {
  end_source();
  if (device_ != nullptr) wl_data_device_destroy(device_);
}

std::unique_ptr<WaylandData::Offer> WaylandData::claim(const wl_data_offer* offer) {
  return announced_ && announced_->proxy == offer ? std::move(announced_) : nullptr;
}

void WaylandData::write_clipboard(const std::string& text) {
  static constexpr wl_data_source_listener listener{
      [](void*, wl_data_source*, const char* /*target*/) {},
      [](void* self, wl_data_source*, const char* /*type*/, int pipe) {
        data_of(self).on_send(pipe);
      },
      [](void* self, wl_data_source* /*cancelled*/) { data_of(self).end_source(); },
      nullptr,
      nullptr,
      nullptr};
  if (device_ == nullptr) return;
  end_source();
  text_ = std::make_shared<const std::string>(text);
  source_ = wl_data_device_manager_create_data_source(seat_.data_devices());
  wl_data_source_add_listener(source_, &listener, this);
  for (const char* type : text_types) wl_data_source_offer(source_, type);
  wl_data_device_set_selection(device_, source_, seat_.last_serial());
  wl_display_flush(display_);
}

void WaylandData::end_source() noexcept {
  if (source_ != nullptr) wl_data_source_destroy(std::exchange(source_, nullptr));
  text_.reset();
}

void WaylandData::on_send(int pipe) {
  Descriptor owned{pipe};
  try {
    if (!writer_) writer_.emplace();
    writer_->send(std::move(owned), text_);
  } catch (const PlatformError& error) {  // It must not unwind through libwayland.
    log::library(log::Level::error, "A paste was refused. {}", error.what());
  }
}

void WaylandData::fetch_clipboard(const std::function<void(ClipboardText)>& answer,
                                  const std::stop_token& stop) {
  round_trip(display_);  // Text that we have just set has been offered back after this.
  for (const char* type : text_types) {
    if (!selection_ || !selection_->has(type)) continue;
    return transfers_.read_clipboard(receive(*selection_, type), answer, stop);
  }
  transfers_.read_clipboard([](const TransferLimits&) { return std::string{}; }, answer, stop);
}

Transfers::Read WaylandData::receive(const Offer& offer, const char* type) const {
  std::array ends{-1, -1};
  if (pipe2(ends.data(), O_CLOEXEC) == 0) {
    const Descriptor theirs{ends[1]};
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    wl_data_offer_receive(offer.proxy, type, theirs.number());
    wl_display_flush(display_);
  }
  return [ours = std::make_shared<Descriptor>(ends[0])](const TransferLimits& limits) {
    return read_to_end(*ours, limits);
  };
}

void WaylandData::on_enter(std::uint32_t serial, const wl_surface* surface,
                           const wl_data_offer* offer) {
  drag_ = {claim(offer), surface};
  if (!drag_.offer) return;
  const bool wanted = drag_.offer->has(uri_list);
  wl_data_offer_accept(drag_.offer->proxy, serial, wanted ? uri_list : nullptr);
}

void WaylandData::after_events() {
  if (!dropped_.offer) return;
  // After this the toolkit's device has had the same drop, if it gets it.
  round_trip(display_);
  const Drag drop = std::exchange(dropped_, {});
  if (std::exchange(toolkit_drops_, toolkit_.own_drops()) != toolkit_.own_drops()) return;
  if (!drop.offer || !drop.offer->has(uri_list)) return;
  transfers_.read_drop(receive(*drop.offer, uri_list),
                       reinterpret_cast<std::uintptr_t>(drop.surface));
}

}  // namespace mainspring::detail
