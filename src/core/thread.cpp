#include "mainspring/core/thread.hpp"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <system_error>

#include "core/os.hpp"
#include "core/threads.hpp"
#include "mainspring/core/error.hpp"

namespace mainspring {
namespace {

// No destructor, so a thread can log from its other thread-locals' destructors.
struct Name {
  std::array<char, 32> text{};
  std::size_t size = 0;
  bool is_chosen = false;  // By the program.

  void assign(std::string_view name) {
    size = name.copy(text.data(), text.size() - 1);
    text[size] = '\0';
  }
};

thread_local Name own_name;
constinit thread_local bool in_background = false;

}  // namespace

void set_thread_name(std::string_view name) {
  own_name.assign(name);
  own_name.is_chosen = true;
  // The system's name for thread 0 is the name of the process, which is not ours to change.
  if (!os::is_main_thread()) os::name_thread(own_name.text.data());
}

std::string_view thread_name() {
  if (own_name.size == 0) {
    own_name.assign(os::is_main_thread() ? "main"
                                         : fmt::format("thread {}", detail::thread_number()));
  }
  return {own_name.text.data(), own_name.size};
}

namespace detail {

// Out of line, because clang 14 keeps a thread's identity across a coroutine's hop.
unsigned thread_number() noexcept {
  static std::atomic<unsigned> count{0};
  thread_local unsigned number = 0;
  if (number == 0) number = ++count;
  return number;
}

std::string_view chosen_thread_name() { return own_name.is_chosen ? thread_name() : ""; }

void become_background_thread() noexcept {
  in_background = true;
  os::make_thread_background();
}

bool is_background_thread() noexcept { return in_background; }

std::thread start_thread(const std::string& name, std::function<void()> body) {
  try {
    return std::thread([name, body = std::move(body)] {
      set_thread_name(name);
      own_name.is_chosen = false;
      body();
    });
  } catch (const std::system_error& error) {
    throw PlatformError(fmt::format(
        "Could not start the thread \"{}\": {}. Raise the limit on threads or on memory.", name,
        error.what()));
  }
}

void throw_wrong_thread(std::string_view call, std::string_view belongs, std::string_view fix) {
  throw UsageError(fmt::format("{} was called from the thread \"{}\", but belongs on {}. {}", call,
                               thread_name(), belongs, fix));
}

}  // namespace detail
}  // namespace mainspring
