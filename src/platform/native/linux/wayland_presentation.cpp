#include "platform/native/linux/wayland_presentation.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace mainspring::detail {
namespace {

// The protocol's messages, so that building needs neither its description nor a generator.
enum Request : std::uint32_t { destroy, feedback };
enum Answer : std::uint32_t { sync_output, presented, discarded };

std::array<const wl_interface*, 7> untyped{};
const std::array<wl_message, 2> requests{
    {{"destroy", "", untyped.data()}, {"feedback", "on", untyped.data()}}};
const wl_message clock_event{"clock_id", "u", untyped.data()};
const std::array<wl_message, 3> answers{{{"sync_output", "o", untyped.data()},
                                         {"presented", "uuuuuuu", untyped.data()},
                                         {"discarded", "", untyped.data()}}};
const wl_interface global_type{"wp_presentation", 1, 2, requests.data(), 1, &clock_event};
const wl_interface feedback_type{"wp_presentation_feedback", 1, 0, nullptr, 3, answers.data()};

/// Some compositors offer the protocol and never answer.
constexpr std::size_t most_open = 8;

}  // namespace

WaylandPresentation::WaylandPresentation(wl_display* display, wl_event_queue* queue,
                                         Listener listener)
    : listener_(std::move(listener)), spare_(most_open) {
  static constexpr wl_registry_listener on_global{
      [](void* self, wl_registry* /*registry*/, std::uint32_t name, const char* type,
         std::uint32_t /*version*/) {
        if (std::string_view{type} == global_type.name)
          static_cast<WaylandPresentation*>(self)->bind(name);
      },
      [](void* /*self*/, wl_registry* /*registry*/, std::uint32_t /*name*/) {}};
  auto* const wrapper = static_cast<wl_display*>(wl_proxy_create_wrapper(display));
  wl_proxy_set_queue(reinterpret_cast<wl_proxy*>(wrapper), queue);
  registry_ = wl_display_get_registry(wrapper);
  wl_proxy_wrapper_destroy(wrapper);
  wl_registry_add_listener(registry_, &on_global, this);
}

WaylandPresentation::~WaylandPresentation() {
  for (const Question& question : open_) wl_proxy_destroy(question.proxy);
  if (global_ != nullptr)
    wl_proxy_marshal_flags(global_, destroy, nullptr, 1, WL_MARSHAL_FLAG_DESTROY);
  wl_registry_destroy(registry_);
}

void WaylandPresentation::bind(std::uint32_t name) {
  if (global_ != nullptr) return;
  global_ = static_cast<wl_proxy*>(wl_registry_bind(registry_, name, &global_type, 1));
  const auto on_clock = [](const void* /*unused*/, void* global, std::uint32_t /*event*/,
                           const wl_message* /*message*/, wl_argument* arguments) {
    auto* const self =
        static_cast<WaylandPresentation*>(wl_proxy_get_user_data(static_cast<wl_proxy*>(global)));
    self->clock_ = static_cast<clockid_t>(arguments[0].u);
    return 0;
  };
  wl_proxy_add_dispatcher(global_, on_clock, nullptr, this);
}

void WaylandPresentation::ask(wl_surface* surface, std::uint64_t frame) {
  if (global_ == nullptr || spare_.empty()) return;
  const auto on_event = [](const void* /*unused*/, void* proxy, std::uint32_t event,
                           const wl_message* /*message*/, wl_argument* arguments) {
    auto& question = *static_cast<Question*>(wl_proxy_get_user_data(static_cast<wl_proxy*>(proxy)));
    question.owner->on_answer(question, event, arguments);
    return 0;
  };
  wl_proxy* const proxy =
      wl_proxy_marshal_flags(global_, feedback, &feedback_type, 1, 0, surface, nullptr);
  if (proxy == nullptr) return;
  open_.splice(open_.end(), spare_, spare_.begin());
  wl_proxy_add_dispatcher(proxy, on_event, nullptr, &(open_.back() = {this, proxy, frame}));
}

void WaylandPresentation::on_answer(Question& question, std::uint32_t event,
                                    const wl_argument* arguments) {
  if (event == sync_output) {
    if (question.output == nullptr) question.output = arguments[0].o;
    return;
  }
  // The compositor chooses its clock, and weston's drifts away from ours.
  if (timespec its{}; event == presented && clock_gettime(clock_, &its) == 0) {
    const Duration age = std::chrono::seconds{static_cast<std::int32_t>(
                             static_cast<std::uint32_t>(its.tv_sec) - arguments[1].u)} +
                         Duration{its.tv_nsec - std::int64_t{arguments[2].u}};
    listener_(
        {.time = Clock::now() - age, .period = Duration{arguments[3].u}, .frame = question.frame},
        question.output);
  }
  wl_proxy_destroy(question.proxy);
  spare_.splice(spare_.end(), open_,
                std::find_if(open_.begin(), open_.end(),
                             [&](const Question& one) { return &one == &question; }));
}

}  // namespace mainspring::detail
