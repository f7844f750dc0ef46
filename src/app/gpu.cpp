#include "mainspring/app/gpu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "app/gl_role.hpp"
#include "core/threads.hpp"
#include "platform/gl_function.hpp"
#include "platform/surface.hpp"

namespace mainspring {
namespace {

// The few names that we need, from the OpenGL registry, so that no GL header is.
enum GlName : unsigned {
  gl_pack_row_length = 0x0D02,
  gl_pack_skip_rows = 0x0D03,
  gl_pack_skip_pixels = 0x0D04,
  gl_pack_alignment = 0x0D05,
  gl_unsigned_byte = 0x1401,
  gl_rgba = 0x1908,
  gl_pixel_pack_buffer = 0x88EB,
  gl_pixel_pack_buffer_binding = 0x88ED,
  gl_read_framebuffer = 0x8CA8,
  gl_read_framebuffer_binding = 0x8CAA,
};

}  // namespace

Gpu::Gpu(detail::GlRole& gl, const Queue& queue, std::shared_ptr<Window> window,
         PixelSize framebuffer)
    : gl_(gl), queue_(queue), window_(std::move(window)), framebuffer_(framebuffer) {}

Gpu::~Gpu() {
  while (!objects_.empty()) destroy(*objects_.back());
}

void Gpu::adopt(const std::shared_ptr<detail::GpuSlot>& slot) {
  slot->place = objects_.insert(objects_.end(), slot);
  slot->owner = this;
}

void Gpu::destroy(detail::GpuSlot& slot) noexcept {
  const detail::GlRole::Selection selected{gl_, *this};
  slot.owner = nullptr;
  slot.reset();
  objects_.erase(slot.place);
}

void Gpu::begin_frame(PixelSize framebuffer) {
  framebuffer_ = framebuffer;
  late_pointer_.reset();
  window_->surface().begin_frame(framebuffer);
}

Point Gpu::late_pointer() {
  if (!gl_.is_drawing()) {
    throw UsageError("late_pointer() was called outside a draw. Call it inside Frame::draw().");
  }
  if (!late_pointer_) late_pointer_ = gl_.late_pointer(window_->id());
  return *late_pointer_;
}

Picture Gpu::read_pixels() {
  if (!window_->surface().has_context) {
    throw UsageError("A window that was opened with GlApi::none has no pixels to read.");
  }
  using detail::GlFunction;
  const GlContext& context = window_->surface().context();
  const GlFunction<void(unsigned, int*)> get_integer{context, "glGetIntegerv"};
  const GlFunction<void(unsigned, int)> pixel_store{context, "glPixelStorei"};
  const GlFunction<void(unsigned, unsigned)> bind_buffer{context, "glBindBuffer"};
  const GlFunction<void(unsigned, unsigned)> bind_framebuffer{context, "glBindFramebuffer"};
  const GlFunction<void(int, int, int, int, unsigned, unsigned, void*)> read{context,
                                                                             "glReadPixels"};
  const auto get = [&](unsigned name) {
    int value = 0;
    get_integer(name, &value);
    return value;
  };
  // The program's own state would redirect or reshape the read, so it is set aside meanwhile.
  std::array<std::pair<unsigned, int>, 4> packing{{{gl_pack_row_length, 0},
                                                   {gl_pack_skip_rows, 0},
                                                   {gl_pack_skip_pixels, 0},
                                                   {gl_pack_alignment, 4}}};
  unsigned buffer = 0;
  unsigned framebuffer = 0;
  const auto exchange_state = [&] {
    for (auto& [name, value] : packing) pixel_store(name, std::exchange(value, get(name)));
    bind_buffer(gl_pixel_pack_buffer, std::exchange(buffer, get(gl_pixel_pack_buffer_binding)));
    bind_framebuffer(gl_read_framebuffer,
                     std::exchange(framebuffer, get(gl_read_framebuffer_binding)));
  };

  const auto [width, height] = framebuffer_;
  Picture picture{framebuffer_,
                  std::vector<Color>(static_cast<std::size_t>(std::int64_t{width} * height))};
  exchange_state();
  read(0, 0, width, height, gl_rgba, gl_unsigned_byte, picture.pixels.data());
  exchange_state();

  for (std::ptrdiff_t row = 0; row < height / 2; ++row) {  // GL's rows go upwards.
    const auto top = picture.pixels.begin() + row * width;
    std::swap_ranges(top, top + width, picture.pixels.end() - (row + 1) * width);
  }
  // What the user sees: alpha means something only in a transparent window.
  if (!window_->surface().is_transparent) {
    for (Color& pixel : picture.pixels) pixel[3] = 255;
  }
  return picture;
}

detail::GpuLease::~GpuLease() {
  queue.cleanup([doomed = std::move(slot)] {
    if (doomed->owner != nullptr) doomed->owner->destroy(*doomed);
  });
}

void detail::throw_no_gpu_object() {
  throw UsageError(
      "This GpuOwned has no object: the handle is empty, the loading queue has not made it yet, "
      "its "
      "constructor threw, its queue had closed, or the window whose context made it has closed.");
}

void detail::refuse_nested_sync(GlRole& gl, const Queue& onto) {
  for (const PinnedQueue* queue : {&gl.tasks(), &gl.loading_tasks()}) {
    if (!queue->is_serving() || queue->queue().name() == onto.name()) continue;
    throw DeadlockError(
        fmt::format("sync() onto \"{}\" from the queue \"{}\" would deadlock: they share a thread "
                    "and a context. "
                    "Call the function directly, or use async() or co_await.",
                    onto.name(), queue->queue().name()));
  }
}

Gpu& detail::main_gpu(GlRole& gl) {
  if (!gl.queue().is_current()) {
    throw_wrong_thread("A task that takes a Gpu&", "the GL queue", "Post it to gl_queue().");
  }
  return gl.main_gpu();
}

}  // namespace mainspring
