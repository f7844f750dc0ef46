#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <sstream>

#include "mainspring/replay.hpp"
#include "replay/files.hpp"

namespace mainspring {
namespace {

/// Its pixels are read only if it has the size that is `wanted`.
Picture load_png(const std::filesystem::path& file, PixelSize wanted) {
  std::ostringstream contents;
  contents << detail::open_for_reading(file).rdbuf();
  const std::string bytes = contents.str();
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) != 0) {
    Picture picture{{static_cast<int>(image.width), static_cast<int>(image.height)}};
    if (picture.size != wanted) return png_image_free(&image), picture;
    picture.pixels.resize(std::size_t{image.width} * image.height);
    image.format = PNG_FORMAT_RGBA;
    if (png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr) != 0)
      return picture;
  }
  throw FileError(fmt::format("Cannot read {}: {}.", detail::quote(file),
                              static_cast<const char*>(image.message)));
}

}  // namespace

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

std::string compare_with_png(const Picture& picture, const std::filesystem::path& file,
                             int tolerance) {
  picture.check("The picture to compare");
  if (tolerance < 0 || tolerance > 255) {
    throw UsageError(fmt::format("A tolerance of {} is out of range. Use 0 to 255.", tolerance));
  }
  const auto save_beside = [&](const Picture& saved, const char* ending) {
    const auto path = std::filesystem::path{file}.replace_extension(ending);
    save_png(saved, path);
    return detail::quote(path);
  };
  const auto report = [&](const std::string& what) {
    return fmt::format("{} The picture is in {}.", what, save_beside(picture, "actual.png"));
  };
  if (std::error_code unknown; !std::filesystem::exists(file, unknown)) {
    return report(fmt::format("There is no {}.", detail::quote(file)));
  }
  const Picture stored = load_png(file, picture.size);
  if (stored.size != picture.size) {
    return report(fmt::format("{} is {}x{}, and not {}x{}.", detail::quote(file), stored.size.width,
                              stored.size.height, picture.size.width, picture.size.height));
  }

  Picture marked = stored;  // Red where they differ, and dim elsewhere.
  std::size_t count = 0;
  int worst = 0;
  for (std::size_t at = 0; at < marked.pixels.size(); ++at) {
    Color& pixel = marked.pixels[at];
    int apart = 0;
    for (std::size_t channel = 0; channel < pixel.size(); ++channel) {
      apart = std::max(apart, std::abs(pixel[channel] - picture.pixels[at][channel]));
    }
    worst = std::max(worst, apart);
    count += apart > tolerance ? 1 : 0;
    const auto dim = static_cast<std::uint8_t>((pixel[0] + pixel[1] + pixel[2]) / 9);
    pixel = apart > tolerance ? Color{255, 0, 0, 255} : Color{dim, dim, dim, 255};
  }
  if (count == 0) return {};
  return report(fmt::format("{} of {} pixels differ from {}, by up to {}. They are red in {}.",
                            count, marked.pixels.size(), detail::quote(file), worst,
                            save_beside(marked, "difference.png")));
}

}  // namespace mainspring
