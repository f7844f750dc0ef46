#pragma once

#include <vulkan/vulkan.h>

#include <array>
#include <mainspring/mainspring.hpp>
#include <vector>

/// The least Vulkan that puts a colour in a window. It has one frame in flight.
class Presenter {
 public:
  Presenter(const std::vector<const char*>& extensions, const mainspring::Window& window);
  Presenter(const Presenter&) = delete;
  Presenter& operator=(const Presenter&) = delete;
  ~Presenter();

  void present(mainspring::PixelSize size, std::array<float, 3> color);

 private:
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
  std::vector<VkImage> images_;
  std::vector<VkSemaphore> cleared_;  // One for each image.
};
