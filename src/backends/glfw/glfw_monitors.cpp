#include "backends/glfw/glfw_monitors.hpp"

#include <algorithm>
#include <span>

namespace mainspring::detail {
namespace {

VideoMode convert(const GLFWvidmode& mode) {
  // Xvfb has no pixel clock, and GLFW then divides by zero.
  return {{mode.width, mode.height}, std::max(mode.refreshRate, 0)};
}

Monitor describe(GLFWmonitor* handle, MonitorId id) {
  const char* const name = glfwGetMonitorName(handle);
  Monitor monitor{.id = id, .name = name != nullptr ? name : ""};
  glfwGetMonitorPos(handle, &monitor.position.x, &monitor.position.y);
  glfwGetMonitorWorkarea(handle, &monitor.work_position.x, &monitor.work_position.y,
                         &monitor.work_size.width, &monitor.work_size.height);
  glfwGetMonitorPhysicalSize(handle, &monitor.width_mm, &monitor.height_mm);
  float scale = 1;
  glfwGetMonitorContentScale(handle, &scale, nullptr);
  monitor.scale = static_cast<double>(scale);
  if (const GLFWvidmode* const mode = glfwGetVideoMode(handle)) monitor.mode = convert(*mode);
  int count = 0;
  const GLFWvidmode* const modes = glfwGetVideoModes(handle, &count);
  for (const GLFWvidmode& mode : std::span{modes, static_cast<std::size_t>(count)}) {
    monitor.modes.push_back(convert(mode));
  }
  return monitor;
}

}  // namespace

std::vector<Monitor> GlfwMonitors::read() {
  int count = 0;
  GLFWmonitor** const handles = glfwGetMonitors(&count);
  std::vector<Entry> entries;
  std::vector<Monitor> monitors;
  for (GLFWmonitor* const handle : std::span{handles, static_cast<std::size_t>(count)}) {
    const auto known = std::find_if(entries_.begin(), entries_.end(),
                                    [&](const Entry& entry) { return entry.handle == handle; });
    monitors.push_back(describe(handle, known != entries_.end() ? known->monitor.id : ++last_id_));
    entries.push_back({handle, monitors.back()});
  }
  entries_ = std::move(entries);
  return monitors;
}

void GlfwMonitors::forget(const GLFWmonitor* handle) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.handle == handle; });
}

const GlfwMonitors::Entry* GlfwMonitors::find(std::optional<MonitorId> id,
                                              std::optional<Position> point) const {
  const Entry* found = entries_.empty() ? nullptr : &entries_.front();
  for (const Entry& entry : entries_) {
    const Monitor& monitor = entry.monitor;
    if (monitor.id == id) return &entry;
    if (!point) continue;
    const int x = point->x - monitor.position.x;
    const int y = point->y - monitor.position.y;
    if (x >= 0 && y >= 0 && x < monitor.mode.size.width && y < monitor.mode.size.height) {
      found = &entry;
    }
  }
  return found;
}

double GlfwMonitors::refresh_rate(std::optional<Position> point) const {
  int rate = 0;
  for (const Entry& entry : entries_) {
    if (!point || &entry == find(std::nullopt, point)) {
      rate = std::max(rate, entry.monitor.mode.refresh_rate);
    }
  }
  return rate > 1 ? rate : 60;
}

}  // namespace mainspring::detail
