#pragma once

#include <mainspring/mainspring.hpp>
#include <mainspring/platform/backend.hpp>

#include "latency/glfw_wayland.hpp"
#include "latency/probe.hpp"

/// A GLFW window that gives out no native handles. The library then finds no display clock, and has
/// to infer one from the swaps.
class PlainWindow final : public ms::BackendWindow, ms::GlContext {
 public:
  PlainWindow(ms::WindowHost host, Probe& probe) : host_(host) {
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(
        window_, [](GLFWwindow* in, int key, int /*code*/, int action, int /*mods*/) {
          const ms::WindowHost& to = static_cast<PlainWindow*>(glfwGetWindowUserPointer(in))->host_;
          if (action == GLFW_PRESS) to.emit(ms::KeyPressed{static_cast<ms::Key>(key)});
          if (action == GLFW_RELEASE) to.emit(ms::KeyReleased{static_cast<ms::Key>(key)});
        });
    probe.attach(glfwGetWaylandDisplay(), glfwGetWaylandWindow(window_));
  }

 private:
  [[nodiscard]] ms::WindowState first_state() const override {
    return {{window_width, window_height}, {window_width, window_height}};
  }
  void apply(const ms::WindowChanges& /*changes*/) override {}
  ms::GlContext* context() override { return this; }
  void bind() override { glfwMakeContextCurrent(window_), glfwSwapInterval(1); }
  void unbind() noexcept override { glfwMakeContextCurrent(nullptr); }
  [[nodiscard]] ms::Window::GlFunction find_function(const char* name) const override {
    return glfwGetProcAddress(name);
  }
  void swap(bool /*wait_for_vsync*/) override { glfwSwapBuffers(window_); }

  ms::WindowHost host_;
  GLFWwindow* window_ = glfwCreateWindow(window_width, window_height, "plain", nullptr, nullptr);
};

class PlainBackend final : public ms::Backend {
 public:
  PlainBackend(ms::BackendHost /*host*/, Probe& probe) : probe_(probe) {
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_WAYLAND);
    glfwInit();
  }

 private:
  std::unique_ptr<ms::BackendWindow> open_window(const ms::WindowOptions& /*options*/,
                                                 ms::WindowHost host) override {
    return std::make_unique<PlainWindow>(host, probe_);
  }
  void wait_events(ms::TimePoint deadline) override {
    deadline == ms::never
        ? glfwWaitEvents()
        : glfwWaitEventsTimeout(std::max(0.0, ms::to_seconds(deadline - ms::Clock::now())));
  }
  void wake() noexcept override { glfwPostEmptyEvent(); }

  Probe& probe_;
};
