#include <fmt/format.h>
#include <png.h>

#include "mainspring/replay.hpp"
#include "replay/files.hpp"

namespace mainspring {

void save_png(const Picture& picture, const std::filesystem::path& file) {
  picture.check("The picture to save");
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(picture.size.width);
  image.height = static_cast<png_uint_32>(picture.size.height);
  image.format = PNG_FORMAT_RGBA;

  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels.data(), 0,
                                nullptr) == 0) {
    throw FileError(fmt::format("Cannot encode {}: {}.", detail::quote(file),
                                static_cast<const char*>(image.message)));
  }
  bytes.resize(size);
  detail::OutputFile{file, detail::OutputFile::Access::usual}.write(bytes);
}

}  // namespace mainspring
