#include <algorithm>
#include <array>
#include <deque>
#include <mutex>

#include "mainspring/core/log.hpp"
#include "mainspring/imgui.hpp"

namespace mainspring {
namespace {

class Graph {
 public:
  void show(const char* label, double value, const std::string& caption) {
    values_[next_] = static_cast<float>(value);
    next_ = (next_ + 1) % values_.size();
    const float top = *std::max_element(values_.begin(), values_.end());
    ImGui::PlotLines(label, values_.data(), static_cast<int>(values_.size()),
                     static_cast<int>(next_), caption.c_str(), 0, std::max(1.0F, 1.6F * top),
                     {0, 2.4F * ImGui::GetFontSize()});
  }

  void show(const char* label, const Percentiles& times) {
    const auto ms = [](Duration time) { return to_seconds(time) * 1e3; };
    show(label, ms(times.last),
         times.samples == 0
             ? "none"
             : fmt::format("p50 {:.2f}  p99 {:.2f} ms", ms(times.p50), ms(times.p99)));
  }

 private:
  std::array<float, 180> values_{};
  std::size_t next_ = 0;
};

/// The last hundred. Any thread may add one.
class Lines {
 public:
  void add(std::string line) {
    line.resize(std::min<std::size_t>(line.size(), 500));
    const std::lock_guard lock{mutex_};
    if (lines_.size() == 100) lines_.pop_front();
    lines_.push_back(std::move(line));
  }

  void show(const char* label) {
    if (!ImGui::CollapsingHeader(label, ImGuiTreeNodeFlags_DefaultOpen)) return;
    ImGui::PushID(label);
    if (ImGui::BeginChild("lines", {0, 6 * ImGui::GetFontSize()}, 0,
                          ImGuiWindowFlags_HorizontalScrollbar)) {
      const std::lock_guard lock{mutex_};
      for (const std::string& line : lines_) ImGui::TextUnformatted(line.c_str());
      if (ImGui::GetScrollY() >= ImGui::GetScrollMaxY()) ImGui::SetScrollHereY(1);
    }
    ImGui::EndChild();
    ImGui::PopID();
  }

 private:
  std::mutex mutex_;
  std::deque<std::string> lines_;
};

}  // namespace

struct Inspector::History {
  Graph frame, update, draw, latency, missed, backlog;
  std::optional<std::uint64_t> missed_before;
  Lines events, log;
  log::Listener listener{
      [this](log::Level /*level*/, std::string_view line) { log.add(std::string{line}); }};
};

Inspector::Inspector() {
  if (ImGui::GetCurrentContext() == nullptr) {
    throw UsageError("The Inspector needs ImGui. Call push_overlay<ImGuiOverlay>() first.");
  }
  history_ = std::make_unique<History>();
}

Inspector::~Inspector() = default;

void Inspector::on_event(Event& event) { history_->events.add(to_string(event)); }

void Inspector::on_update(Frame& /*frame*/) {
  const float em = ImGui::GetFontSize();
  ImGui::SetNextWindowPos({em, em}, ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowSize({31 * em, 0}, ImGuiCond_FirstUseEver);
  if (ImGui::Begin("Inspector")) {
    const FrameStatistics now = app().statistics();
    History& history = *history_;
    ImGui::TextUnformatted(fmt::format("clock: {}", now.clock).c_str());
    history.frame.show("frame", now.frame);
    history.update.show("update", now.update);
    history.draw.show("draw", now.draw);
    const bool to_picture = now.input_to_picture.samples > 0;
    history.latency.show(to_picture ? "input to picture" : "input to swap",
                         to_picture ? now.input_to_picture : now.input_to_swap);
    const auto before = std::exchange(history.missed_before, now.missed_refreshes);
    history.missed.show(
        "missed", static_cast<double>(now.missed_refreshes - before.value_or(now.missed_refreshes)),
        fmt::format("{} refreshes in {} frames", now.missed_refreshes, now.frames));
    history.backlog.show("queued tasks",
                         static_cast<double>(now.main_backlog + now.frame_backlog + now.gl_backlog),
                         fmt::format("main {}  frame {}  gl {}", now.main_backlog,
                                     now.frame_backlog, now.gl_backlog));
    history.events.show("Events");
    history.log.show("Log");
  }
  ImGui::End();
}

}  // namespace mainspring
