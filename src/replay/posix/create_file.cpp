#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "replay/files.hpp"

namespace mainspring::detail {

std::FILE* create_file(const std::filesystem::path& file, OutputFile::Access access) {
  const bool secret = access == OutputFile::Access::owner_only;
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, secret ? 0600 : 0666);
  if (descriptor < 0) return nullptr;
  // One that exists keeps its old mode, so that is set before anything in it is lost.
  struct stat status {};
  const bool ready = fstat(descriptor, &status) == 0 &&
                     (!S_ISREG(status.st_mode) || ((!secret || fchmod(descriptor, 0600) == 0) &&
                                                   ftruncate(descriptor, 0) == 0));
  if (std::FILE* const stream = ready ? fdopen(descriptor, "wb") : nullptr) return stream;
  const int reason = errno;
  close(descriptor);
  errno = reason;
  return nullptr;
}

}  // namespace mainspring::detail
