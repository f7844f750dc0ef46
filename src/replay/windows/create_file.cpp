#include <fcntl.h>
#include <io.h>

#include <cerrno>

#include "core/windows/win32.hpp"
#include "replay/files.hpp"
// After windows.h.
#include <sddl.h>

namespace mainspring::detail {

std::FILE* create_file(const std::filesystem::path& file, OutputFile::Access access) {
  if (access == OutputFile::Access::usual) return _wfopen(file.c_str(), L"wbN");

  // Full access for the owner, none for anyone else, and nothing inherited from the folder.
  SECURITY_ATTRIBUTES owner_only{sizeof owner_only, nullptr, FALSE};
  ConvertStringSecurityDescriptorToSecurityDescriptorW(L"D:P(A;;FA;;;OW)", SDDL_REVISION_1,
                                                       &owner_only.lpSecurityDescriptor, nullptr);
  const std::unique_ptr<void, decltype(&LocalFree)> rights{owner_only.lpSecurityDescriptor,
                                                           &LocalFree};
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
