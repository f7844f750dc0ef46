#pragma once

#include <vulkan/vulkan.h>

#include <array>
#include <mainspring/mainspring.hpp>
#include <optional>
#include <vector>

/// The least Vulkan that puts a colour in a window. It has one frame in flight.
class Swapchain {
 public:
  Swapchain(const std::vector<const char*>& extensions, const mainspring::Window& window);
  Swapchain(const Swapchain&) = delete;
  Swapchain& operator=(const Swapchain&) = delete;
  ~Swapchain();

  /// Gets an image, and has the GPU clear it.
  void draw(mainspring::PixelSize size, std::array<float, 3> color);
  /// The three functions of the window's presenter.
  bool present(bool vsync);
  void finish();
  void skip();

 private:
  [[nodiscard]] bool is_usable(VkResult result);
  void release() noexcept;
  void create_device();
  void create_swapchain(mainspring::PixelSize size);
  void destroy_semaphores() noexcept;
  void record_clear(VkImage image, std::array<float, 3> color);
  [[nodiscard]] VkSemaphore make_semaphore() const;

  VkInstance instance_{};
  VkSurfaceKHR surface_{};
  VkPhysicalDevice adapter_{};
  VkDevice device_{};
  VkQueue queue_{};
  VkCommandPool pool_{};
  VkCommandBuffer commands_{};
  VkSemaphore acquired_{};

  VkSwapchainKHR swapchain_{};
  mainspring::PixelSize size_;  // That it was made for. Zero once it is out of date.
  bool vsync_ = true;
  std::vector<VkImage> images_;
  std::optional<std::uint32_t> drawn_;  // The image that waits to be presented.
  std::vector<VkSemaphore> cleared_;    // One for each image.
};
