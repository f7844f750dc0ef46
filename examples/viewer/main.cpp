// An image browser. Open or drop a folder, and click an image. The wheel zooms, a drag pans, the
// arrow keys go to the neighbours, and Backspace goes back.

#include <mainspring/flags.hpp>

#include "viewer.hpp"

namespace ms = mainspring;

std::unique_ptr<ms::Application> ms::create_application(Arguments arguments) {
  std::filesystem::path folder = ".";
  return Flags{"Browses the PNG and JPEG images of a folder."}
      .add("FOLDER", folder, "The folder to open")
      .create<Viewer>(arguments, folder);
}
