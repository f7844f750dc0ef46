#include "decode.hpp"

#include <png.h>

#include <csetjmp>
#include <cstdio>
#include <cstring>
// It needs <cstdio> before it.
#include <jpeglib.h>
// And this needs that.
#include <jerror.h>

namespace ms = mainspring;

namespace {

/// Both libraries report a fault by a jump, so all that has a destructor is made before `setjmp`.
struct Decoding {
  void allocate(std::uint64_t width, std::uint64_t height) {
    picture = {{static_cast<int>(width), static_cast<int>(height)}, {}};
    picture.pixels.reserve(width * height);
  }
  /// Memory is touched only as rows arrive, so a stop need not wait for it.
  unsigned char* row(std::size_t index) {
    if (stop.stop_requested()) throw ms::Cancelled{};
    const auto width = static_cast<std::size_t>(picture.size.width);
    picture.pixels.resize(std::max(picture.pixels.size(), (index + 1) * width));
    return picture.pixels[index * width].data();
  }
  [[noreturn]] void jump(const char* reason) {
    error = reason;
    std::longjmp(on_error, 1);
  }

  std::FILE* file;
  const std::stop_token& stop;
  ms::Picture picture{};
  std::string error{};
  std::jmp_buf on_error{};
};

void check_size(std::uint64_t width, std::uint64_t height) {
  if (width * height <= 100'000'000) return;
  throw std::runtime_error(fmt::format("{}x{} is over the limit of 100 megapixels", width, height));
}

void read_png(Decoding& job) {
  struct Reader {
    ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }
    png_structp png;
    png_infop info = png_create_info_struct(png);
  } const reader{png_create_read_struct(
      PNG_LIBPNG_VER_STRING, &job,
      [](png_structp png, const char* why) {
        static_cast<Decoding*>(png_get_error_ptr(png))->jump(why);
      },
      [](png_structp /*png*/, const char* /*warning*/) {})};
  if (setjmp(job.on_error) != 0) throw std::runtime_error(job.error);
  png_init_io(reader.png, job.file);
  png_read_info(reader.png, reader.info);
  const png_uint_32 height = png_get_image_height(reader.png, reader.info);
  check_size(png_get_image_width(reader.png, reader.info), height);
  job.allocate(png_get_image_width(reader.png, reader.info), height);
  png_set_expand(reader.png);
  png_set_scale_16(reader.png);
  png_set_gray_to_rgb(reader.png);
  png_set_add_alpha(reader.png, 255, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(reader.png);
  png_read_update_info(reader.png, reader.info);
  for (int pass = 0; pass < passes; ++pass) {
    for (png_uint_32 y = 0; y < height; ++y) png_read_row(reader.png, job.row(y), nullptr);
  }
}

/// Exif's orientation, from 1 to 8. Cameras store the pixels as the sensor saw them.
unsigned orientation_in(std::span<const JOCTET> exif) {
  if (exif.size() < 14 || std::memcmp(exif.data(), "Exif", 4) != 0) return 1;
  const auto tiff = exif.subspan(6);
  const auto number = [&](std::size_t at, std::size_t bytes) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < bytes && at + bytes <= tiff.size(); ++i) {
      value = value << 8U | tiff[tiff[0] == 'M' ? at + i : at + bytes - 1 - i];
    }
    return value;
  };
  const std::size_t directory = number(4, 4);
  for (std::size_t entry = 0; entry < number(directory, 2); ++entry) {
    const std::size_t at = directory + 2 + 12 * entry;
    if (number(at, 2) == 0x0112) return static_cast<unsigned>(number(at + 8, 2));
  }
  return 1;
}

unsigned read_jpeg(Decoding& job, int longest_side) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
  const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner{
      &jpeg, jpeg_destroy_decompress};
  jpeg.err = jpeg_std_error(&errors);
  jpeg.client_data = &job;
  errors.error_exit = [](j_common_ptr failed) {
    std::array<char, JMSG_LENGTH_MAX> why{};
    failed->err->format_message(failed, why.data());
    static_cast<Decoding*>(failed->client_data)->jump(why.data());
  };
  errors.emit_message = [](j_common_ptr warned, int level) {
    if (level < 0 && warned->err->msg_code == JWRN_JPEG_EOF) warned->err->error_exit(warned);
  };
  if (setjmp(job.on_error) != 0) throw std::runtime_error(job.error);
  jpeg_create_decompress(&jpeg);
  jpeg_stdio_src(&jpeg, job.file);
  jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xFFFF);
  jpeg_read_header(&jpeg, TRUE);
  check_size(jpeg.image_width, jpeg.image_height);
  jpeg.out_color_space = JCS_EXT_RGBA;
  const unsigned excess =
      std::max(jpeg.image_width, jpeg.image_height) / static_cast<unsigned>(longest_side);
  jpeg.scale_num = 1;
  jpeg.scale_denom =
      std::bit_floor(std::clamp(excess, 1U, 8U));  // Far cheaper than shrinking later.
  jpeg_start_decompress(&jpeg);
  job.allocate(jpeg.output_width, jpeg.output_height);
  while (jpeg.output_scanline < jpeg.output_height) {
    JSAMPROW row = job.row(jpeg.output_scanline);
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  const jpeg_saved_marker_ptr exif = jpeg.marker_list;
  return exif != nullptr ? orientation_in({exif->data, exif->data_length}) : 1;
}

ms::Picture turn_upright(ms::Picture stored, unsigned orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool sideways = orientation >= 5;
  const bool mirror_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool mirror_y =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const auto [width, height] = stored.size;
  ms::Picture upright{sideways ? ms::PixelSize{height, width} : stored.size, {}};
  upright.pixels.reserve(stored.pixels.size());
  for (int y = 0; y < upright.size.height; ++y) {
    for (int x = 0; x < upright.size.width; ++x) {
      const auto [u, v] = sideways ? std::pair{y, x} : std::pair{x, y};
      upright.pixels.push_back(
          stored.at(mirror_x ? width - 1 - u : u, mirror_y ? height - 1 - v : v));
    }
  }
  return upright;
}

}  // namespace

ms::Picture decode(const std::filesystem::path& file, int longest_side,
                   const std::stop_token& stop) {
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> stream{std::fopen(file.string().c_str(), "rb")};
  if (!stream) throw std::system_error(errno, std::generic_category());
  Decoding job{stream.get(), stop};
  const int first = std::ungetc(std::fgetc(job.file), job.file);  // Names are often wrong.
  unsigned orientation = 1;
  if (first == 0x89) {
    read_png(job);
  } else if (first == 0xFF) {
    orientation = read_jpeg(job, longest_side);
  } else {
    throw std::runtime_error("This is neither PNG nor JPEG");
  }
  const bool fits = std::max(job.picture.size.width, job.picture.size.height) <= longest_side;
  return turn_upright(fits ? std::move(job.picture) : shrink(job.picture, longest_side, stop),
                      orientation);
}

ms::Picture shrink(const ms::Picture& picture, int longest_side, const std::stop_token& stop) {
  const std::int64_t width = picture.size.width;
  const std::int64_t height = picture.size.height;
  const auto scaled = [&](std::int64_t side) {
    return static_cast<int>(
        std::clamp<std::int64_t>(side * longest_side / std::max(width, height), 1, side));
  };
  ms::Picture small{{scaled(width), scaled(height)}, {}};
  for (std::int64_t y = 0; y < small.size.height; ++y) {
    if (stop.stop_requested()) throw ms::Cancelled{};
    for (std::int64_t x = 0; x < small.size.width; ++x) {
      std::array<std::uint64_t, 4>
          sum{};  // Colours count by their alpha, or hidden ones would show.
      std::uint64_t count = 0;
      for (auto v = y * height / small.size.height; v < (y + 1) * height / small.size.height; ++v) {
        for (auto u = x * width / small.size.width; u < (x + 1) * width / small.size.width;
             ++u, ++count) {
          const ms::Color pixel = picture.pixels[static_cast<std::size_t>(v * width + u)];
          for (std::size_t c = 0; c < 3; ++c) sum[c] += std::uint64_t{pixel[c]} * pixel[3];
          sum[3] += pixel[3];
        }
      }
      const auto mean = [&](std::size_t c, std::uint64_t weight) {
        return static_cast<std::uint8_t>(sum[c] / std::max<std::uint64_t>(weight, 1));
      };
      small.pixels.push_back({mean(0, sum[3]), mean(1, sum[3]), mean(2, sum[3]), mean(3, count)});
    }
  }
  return small;
}
