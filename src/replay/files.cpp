#include "replay/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <mutex>
#include <optional>

#include "mainspring/core/detail/quiet_pipes.hpp"
#include "mainspring/replay.hpp"

namespace mainspring::detail {
namespace {

struct Replayed {
  std::mutex mutex;  // Guards the list.
  std::list<std::filesystem::path> files;
};

Replayed& replayed() {
  static auto* const instance = new Replayed;
  return *instance;
}

[[noreturn]] void throw_system_error(const std::filesystem::path& file) {
  const std::string reason = std::generic_category().message(errno);
  throw FileError(fmt::format("Cannot write {}: {}.", quote(file), reason));
}

}  // namespace

std::string quote(const std::filesystem::path& file) {
  const std::u8string text = file.u8string();
  return fmt::format("{:?}", std::string(text.begin(), text.end()));
}

std::ifstream open_for_reading(const std::filesystem::path& path) {
  std::ifstream file{path, std::ios::binary};
  if (file) return file;
  const std::string reason = std::generic_category().message(errno);
  throw FileError(fmt::format("Cannot read {}: {}.", quote(path), reason));
}

OutputFile::OutputFile(std::filesystem::path path, Access access) : path_(std::move(path)) {
  const std::lock_guard lock{replayed().mutex};
  for (const auto& source : replayed().files) {
    if (std::error_code absent; std::filesystem::equivalent(source, path_, absent)) {
      throw FileError(fmt::format("{} is being replayed, and would be lost. Write to another file.",
                                  quote(path_)));
    }
  }
  file_.reset(create_file(path_, access));
  if (!file_) throw_system_error(path_);
  std::setvbuf(file_.get(), nullptr, _IONBF, 0);
  std::error_code unknown;
  may_be_pipe_ = !std::filesystem::is_regular_file(path_, unknown);
}

void OutputFile::write(std::string_view bytes) {
  std::optional<QuietPipes> quiet;
  if (may_be_pipe_) quiet.emplace();
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    throw_system_error(path_);
  }
}

BeingReplayed::BeingReplayed(const std::filesystem::path& file) {
  std::error_code ignored;
  const std::lock_guard lock{replayed().mutex};
  place_ =
      replayed().files.insert(replayed().files.end(), std::filesystem::absolute(file, ignored));
}

BeingReplayed::~BeingReplayed() {
  const std::lock_guard lock{replayed().mutex};
  replayed().files.erase(place_);
}

}  // namespace mainspring::detail
