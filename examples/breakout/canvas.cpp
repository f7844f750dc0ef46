#include "canvas.hpp"

#include <epoxy/gl.h>

#include <array>
#include <cmath>

void fill(mainspring::Gpu& gpu, Box box, unsigned rgb) {
  const Fit fit{gpu.framebuffer_size()};
  const auto whole = [](double value) { return static_cast<int>(std::lround(value)); };
  const auto part = [rgb](unsigned shift) { return static_cast<float>(rgb >> shift & 255U) / 255; };
  glEnable(GL_SCISSOR_TEST);
  glScissor(whole(fit.left + fit.scale * box.x),
            whole(fit.top + fit.scale * (Game::height - box.y - box.height)),
            whole(fit.scale * box.width), whole(fit.scale * box.height));
  glClearColor(part(16), part(8), part(0), 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glDisable(GL_SCISSOR_TEST);
}

void write(mainspring::Gpu& gpu, double x, double y, std::string_view text, unsigned rgb) {
  constexpr std::string_view known = "0123456789abcdefghijklmnopqrstuvwxyz";
  // Each octal digit is a row of three dots, from the top.
  static constexpr std::array<unsigned, known.size()> shapes{
      075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122, 075757,
      075717, 025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755,
      072227, 011152, 055655, 044447, 057755, 065555, 025552, 065644, 025563,
      065655, 034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247};
  for (const char character : text) {
    const std::size_t index = known.find(character);
    const unsigned shape = index < shapes.size() ? shapes[index] : 0;
    for (unsigned row = 0; row < 5; ++row) {
      for (unsigned column = 0; column < 3; ++column) {
        const bool lit = (shape >> (14 - 3 * row - column) & 1U) != 0;
        if (lit) fill(gpu, {x + 2 * column, y + 2 * row, 2, 2}, rgb);
      }
    }
    x += 8;
  }
}
