#pragma once

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <list>
#include <memory>
#include <string>
#include <string_view>

namespace mainspring::detail {

/// The path in quotes, for a message.
[[nodiscard]] std::string quote(const std::filesystem::path& file);

/// Throws `FileError` if it cannot be opened.
[[nodiscard]] std::ifstream open_for_reading(const std::filesystem::path& path);

/// A file that is written with no buffer, so that a crash loses nothing. Each call throws
/// `FileError`.
class OutputFile {
 public:
  enum class Access : std::uint8_t { usual, owner_only };

  /// Refuses a file that is being replayed, under any name.
  OutputFile(std::filesystem::path path, Access access);
  void write(std::string_view bytes);

 private:
  struct Close {
    void operator()(std::FILE* file) const noexcept { std::fclose(file); }
  };

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, Close> file_;
  bool may_be_pipe_ = false;
};

/// Protects a file from `OutputFile` while it lives.
class BeingReplayed {
 public:
  explicit BeingReplayed(const std::filesystem::path& file);
  BeingReplayed(const BeingReplayed&) = delete;
  BeingReplayed& operator=(const BeingReplayed&) = delete;
  ~BeingReplayed();

 private:
  std::list<std::filesystem::path>::iterator place_;
};

/// Opens it empty, for writing. Returns null and sets `errno` if it cannot. One for each system.
[[nodiscard]] std::FILE* create_file(const std::filesystem::path& file, OutputFile::Access access);

}  // namespace mainspring::detail
