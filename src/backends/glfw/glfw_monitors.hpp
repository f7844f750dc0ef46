#pragma once

#include <optional>
#include <vector>

#include "backends/glfw/glfw.hpp"
#include "mainspring/platform/monitor.hpp"

namespace mainspring::detail {

/// Thread 0's copy of the monitors, so that a moving window costs no trips to the server.
class GlfwMonitors {
 public:
  struct Entry {
    GLFWmonitor* handle;
    Monitor monitor;
  };

  /// Asks GLFW again. A monitor that is still there keeps its id.
  std::vector<Monitor> read();
  void forget(const GLFWmonitor* handle);

  /// The one with that id, else the one that holds `point`, else the primary. Null if none exist.
  [[nodiscard]] const Entry* find(std::optional<MonitorId> id, std::optional<Position> point) const;
  /// The rate at `point`. With no point, the highest: a pacer can find a slower one by itself.
  [[nodiscard]] double refresh_rate(std::optional<Position> point) const;

 private:
  std::vector<Entry> entries_;
  MonitorId last_id_ = 0;
};

}  // namespace mainspring::detail
