#pragma once

#include <GLFW/glfw3.h>
#include <wayland-client.h>

// GLFW's own header for these would bring in those of every window system.
extern "C" wl_display* glfwGetWaylandDisplay();
extern "C" wl_surface* glfwGetWaylandWindow(GLFWwindow* window);
