#include <fcntl.h>
#include <io.h>

#include <array>
#include <cerrno>

#include "core/windows/win32.hpp"
#include "replay/files.hpp"
// After windows.h.
#include <sddl.h>

namespace mainspring::detail {
namespace {

using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

/// Full access for this user, none for anyone else, and nothing inherited from the folder.
LocalMemory rights_of_this_user() {
  LocalMemory none{nullptr, &LocalFree};
  HANDLE token = nullptr;
  if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) == 0) return none;
  const os::Handle open_token{token};
  struct {
    TOKEN_USER token;
    std::array<BYTE, SECURITY_MAX_SID_SIZE> sid;
  } user{};
  DWORD size = 0;
  wchar_t* name = nullptr;
  if (GetTokenInformation(token, TokenUser, &user, sizeof user, &size) == 0 ||
      ConvertSidToStringSidW(user.token.User.Sid, &name) == 0) {
    return none;
  }
  const LocalMemory owned_name{name, &LocalFree};
  void* rights = nullptr;
  ConvertStringSecurityDescriptorToSecurityDescriptorW(
      (L"D:P(A;;FA;;;" + std::wstring{name} + L")").c_str(), SDDL_REVISION_1, &rights, nullptr);
  return {rights, &LocalFree};
}

}  // namespace

std::FILE* create_file(const std::filesystem::path& file, OutputFile::Access access) {
  if (access == OutputFile::Access::usual) return _wfopen(file.c_str(), L"wbN");

  const LocalMemory rights = rights_of_this_user();
  SECURITY_ATTRIBUTES owner_only{sizeof owner_only, rights.get(), FALSE};
  HANDLE opened = !rights ? INVALID_HANDLE_VALUE
                          : CreateFileW(file.c_str(), GENERIC_WRITE | WRITE_DAC, FILE_SHARE_READ,
                                        &owner_only, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
  const DWORD outcome = GetLastError();
  errno = outcome == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
  if (opened == INVALID_HANDLE_VALUE) return nullptr;

  // One that exists keeps its old rights, so those are set before anything in it is lost.
  os::Handle handle{opened};
  if (outcome == ERROR_ALREADY_EXISTS &&
      (SetKernelObjectSecurity(opened, DACL_SECURITY_INFORMATION, rights.get()) == 0 ||
       SetEndOfFile(opened) == 0)) {
    return nullptr;
  }
  return _fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(handle.release()), _O_BINARY),
                 "wb");
}

}  // namespace mainspring::detail
