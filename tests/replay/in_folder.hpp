#pragma once

#include <fstream>
#include <mainspring/replay.hpp>
#include <random>
#include <sstream>

#include "support/script.hpp"

inline std::string read_file(const std::filesystem::path& path) {
  return (std::ostringstream{} << std::ifstream{path, std::ios::binary}.rdbuf()).str();
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// A test with a folder of its own.
class InFolder : public EveryMode {
 protected:
  InFolder() { std::filesystem::create_directories(folder); }
  ~InFolder() override { std::filesystem::remove_all(folder); }

  static ms::Options with(std::vector<std::shared_ptr<ms::FrameTap>> taps,
                          ms::Options options = plain()) {
    options.taps = std::move(taps);
    return options;
  }

  const std::filesystem::path folder =
      std::filesystem::path{testing::TempDir()} / fmt::format("replay-{}", std::random_device{}());
  const std::filesystem::path file = folder / "input.jsonl";
};
