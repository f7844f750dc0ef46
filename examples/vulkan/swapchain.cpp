#include "swapchain.hpp"

#include <algorithm>

namespace ms = mainspring;

namespace {

void check(VkResult result) {
  if (result < 0) throw std::runtime_error(fmt::format("Vulkan failed with {}.", int{result}));
}

template <class Info>
Info info(VkStructureType type) {
  Info made{};
  made.sType = type;
  return made;
}

/// Vulkan's two calls: one for the count, and one for the items.
template <class Item, class Query, class... Args>
std::vector<Item> list(Query query, Args... args) {
  std::uint32_t count = 0;
  query(args..., &count, nullptr);
  std::vector<Item> items(count);
  query(args..., &count, items.data());
  return items;
}

}  // namespace

Swapchain::Swapchain(const std::vector<const char*>& extensions, const ms::Window& window) {
  auto instance = info<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  instance.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  instance.ppEnabledExtensionNames = extensions.data();
  check(vkCreateInstance(&instance, nullptr, &instance_));
  try {
    surface_ = window.create_vulkan_surface<VkSurfaceKHR>(instance_);
    create_device();
  } catch (...) {
    release();
    throw;
  }
}

Swapchain::~Swapchain() { release(); }

void Swapchain::release() noexcept {
  if (device_ != nullptr) {
    vkDeviceWaitIdle(device_);
    destroy_semaphores();
    vkDestroySemaphore(device_, acquired_, nullptr);
    vkDestroySwapchainKHR(device_, swapchain_, nullptr);
    vkDestroyCommandPool(device_, pool_, nullptr);
    vkDestroyDevice(device_, nullptr);
  }
  vkDestroySurfaceKHR(instance_, surface_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

void Swapchain::create_device() {
  auto queue = info<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  for (VkPhysicalDevice adapter : list<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_)) {
    const auto families =
        list<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, adapter);
    for (std::uint32_t family = 0; family < families.size() && adapter_ == nullptr; ++family) {
      VkBool32 presents = VK_FALSE;
      vkGetPhysicalDeviceSurfaceSupportKHR(adapter, family, surface_, &presents);
      if (presents == VK_FALSE || (families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0)
        continue;
      adapter_ = adapter;
      queue.queueFamilyIndex = family;
    }
  }
  if (adapter_ == nullptr) throw std::runtime_error("No Vulkan device can present to this window.");

  const float priority = 1;
  queue.queueCount = 1;
  queue.pQueuePriorities = &priority;
  const char* const extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
  auto device = info<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  device.queueCreateInfoCount = device.enabledExtensionCount = 1;
  device.pQueueCreateInfos = &queue;
  device.ppEnabledExtensionNames = &extension;
  check(vkCreateDevice(adapter_, &device, nullptr, &device_));
  vkGetDeviceQueue(device_, queue.queueFamilyIndex, 0, &queue_);

  auto pool = info<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
  pool.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
  pool.queueFamilyIndex = queue.queueFamilyIndex;
  check(vkCreateCommandPool(device_, &pool, nullptr, &pool_));
  auto buffer = info<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
  buffer.commandPool = pool_;
  buffer.commandBufferCount = 1;
  check(vkAllocateCommandBuffers(device_, &buffer, &commands_));
  acquired_ = make_semaphore();
}

VkSemaphore Swapchain::make_semaphore() const {
  const auto plain = info<VkSemaphoreCreateInfo>(VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO);
  VkSemaphore semaphore{};
  check(vkCreateSemaphore(device_, &plain, nullptr, &semaphore));
  return semaphore;
}

void Swapchain::destroy_semaphores() noexcept {
  for (VkSemaphore semaphore : std::exchange(cleared_, {})) {
    vkDestroySemaphore(device_, semaphore, nullptr);
  }
}

void Swapchain::create_swapchain(ms::PixelSize size) {
  const auto format =
      list<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, adapter_, surface_).at(0);
  const auto modes =
      list<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR, adapter_, surface_);
  // On X11 the surface has a size of its own, which may be newer than the frame's.
  VkSurfaceCapabilitiesKHR limits{};
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(adapter_, surface_, &limits));

  auto chain = info<VkSwapchainCreateInfoKHR>(VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR);
  chain.surface = surface_;
  chain.minImageCount = limits.minImageCount;
  chain.imageFormat = format.format;
  chain.imageColorSpace = format.colorSpace;
  chain.imageExtent = {std::clamp(static_cast<std::uint32_t>(size.width),
                                  limits.minImageExtent.width, limits.maxImageExtent.width),
                       std::clamp(static_cast<std::uint32_t>(size.height),
                                  limits.minImageExtent.height, limits.maxImageExtent.height)};
  chain.imageArrayLayers = 1;
  chain.imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  chain.preTransform = limits.currentTransform;
  chain.compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR;
  const bool mailbox = std::count(modes.begin(), modes.end(), VK_PRESENT_MODE_MAILBOX_KHR) > 0;
  chain.presentMode = mailbox && !vsync_ ? VK_PRESENT_MODE_MAILBOX_KHR : VK_PRESENT_MODE_FIFO_KHR;
  chain.clipped = VK_TRUE;
  chain.oldSwapchain = std::exchange(swapchain_, {});
  const VkResult made = vkCreateSwapchainKHR(device_, &chain, nullptr, &swapchain_);
  vkDestroySwapchainKHR(device_, chain.oldSwapchain, nullptr);
  check(made);

  images_ = list<VkImage>(vkGetSwapchainImagesKHR, device_, swapchain_);
  destroy_semaphores();
  while (cleared_.size() < images_.size()) cleared_.push_back(make_semaphore());
  size_ = size;
}

void Swapchain::record_clear(VkImage image, std::array<float, 3> color) {
  const VkImageSubresourceRange whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  auto barrier = info<VkImageMemoryBarrier>(VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER);
  barrier.srcQueueFamilyIndex = barrier.dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED;
  barrier.image = image;
  barrier.subresourceRange = whole;
  const auto change_layout = [&](VkImageLayout layout, VkAccessFlags access) {
    barrier.oldLayout = std::exchange(barrier.newLayout, layout);
    barrier.srcAccessMask = std::exchange(barrier.dstAccessMask, access);
    vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         0, 0, nullptr, 0, nullptr, 1, &barrier);
  };

  const auto begin = info<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
  check(vkBeginCommandBuffer(commands_, &begin));
  change_layout(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_ACCESS_TRANSFER_WRITE_BIT);
  const VkClearColorValue value{.float32 = {color[0], color[1], color[2], 1}};
  vkCmdClearColorImage(commands_, image, barrier.newLayout, &value, 1, &whole);
  change_layout(VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, 0);
  check(vkEndCommandBuffer(commands_));
}

bool Swapchain::is_usable(VkResult result) {
  if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR) size_ = {};
  if (result != VK_ERROR_OUT_OF_DATE_KHR) check(result);
  return result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
}

void Swapchain::draw(ms::PixelSize size, std::array<float, 3> color) {
  finish();
  if (size != size_) create_swapchain(size);
  std::uint32_t index = 0;
  if (!is_usable(vkAcquireNextImageKHR(device_, swapchain_, 100'000'000, acquired_, {}, &index)))
    return;
  record_clear(images_[index], color);

  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
  auto submit = info<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
  submit.waitSemaphoreCount = submit.commandBufferCount = submit.signalSemaphoreCount = 1;
  submit.pWaitSemaphores = &acquired_;
  submit.pWaitDstStageMask = &stage;
  submit.pCommandBuffers = &commands_;
  submit.pSignalSemaphores = &cleared_[index];
  check(vkQueueSubmit(queue_, 1, &submit, {}));
  drawn_ = index;
}

bool Swapchain::present(bool vsync) {
  if (!drawn_) return false;
  const std::uint32_t index = *std::exchange(drawn_, std::nullopt);
  auto show = info<VkPresentInfoKHR>(VK_STRUCTURE_TYPE_PRESENT_INFO_KHR);
  show.waitSemaphoreCount = show.swapchainCount = 1;
  show.pWaitSemaphores = &cleared_[index];
  show.pSwapchains = &swapchain_;
  show.pImageIndices = &index;
  const bool presented = is_usable(vkQueuePresentKHR(queue_, &show));
  if (std::exchange(vsync_, vsync) != vsync) size_ = {};
  return presented;
}

void Swapchain::finish() { check(vkQueueWaitIdle(queue_)); }

// An image cannot be given back unpresented, so the next draw makes a new swapchain.
void Swapchain::skip() {
  drawn_.reset();
  size_ = {};
}
