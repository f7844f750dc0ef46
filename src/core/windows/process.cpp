#include "core/process.hpp"

#include "core/windows/win32.hpp"

namespace mainspring::os {

void stay_loaded() noexcept {
  static constexpr wchar_t inside_this_module = 0;
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     &inside_this_module, &module);
}

void in_forked_child(void (* /*call*/)()) noexcept {}

void before_exit_from_thread(void (* /*call*/)()) noexcept {}

}  // namespace mainspring::os
