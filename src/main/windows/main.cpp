#include "core/windows/win32.hpp"
#include "main/entry.hpp"
// After windows.h.
#include <shellapi.h>

namespace {

/// `argv` is in the system's code page, which loses most of Unicode.
int enter_with_utf8() {
  int count = 0;
  const std::unique_ptr<LPWSTR, decltype(&LocalFree)> words{
      CommandLineToArgvW(GetCommandLineW(), &count), &LocalFree};
  std::vector<std::string> arguments;
  for (int index = 1; index < count; ++index) {
    const auto convert = [word = words.get()[index]](char* out, int room) {
      return WideCharToMultiByte(CP_UTF8, 0, word, -1, out, room, nullptr, nullptr);
    };
    std::string& text = arguments.emplace_back(static_cast<std::size_t>(convert(nullptr, 0)), '\0');
    convert(text.data(), static_cast<int>(text.size()));
    text.pop_back();
  }
  const UINT code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  const int status = mainspring::detail::enter(arguments);
  SetConsoleOutputCP(code_page);
  return status;
}

}  // namespace

// The linker takes whichever the program's subsystem calls for.
int main() { return enter_with_utf8(); }

int WINAPI WinMain(HINSTANCE /*instance*/, HINSTANCE /*earlier*/, LPSTR /*line*/, int /*show*/) {
  return enter_with_utf8();
}
