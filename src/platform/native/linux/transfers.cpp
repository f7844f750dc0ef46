#include "platform/native/linux/transfers.hpp"

#include <poll.h>

#include <charconv>
#include <sstream>
#include <vector>

#include "mainspring/core/log.hpp"

namespace mainspring::detail {
namespace {

std::string undo_percent_escapes(std::string_view uri) {
  std::string path;
  for (; !uri.empty(); uri.remove_prefix(1)) {
    unsigned char byte = 0;
    const bool escape = uri.front() == '%' && uri.size() >= 3 &&
                        std::from_chars(&uri[1], uri.data() + 3, byte, 16).ptr == uri.data() + 3;
    path += escape ? static_cast<char>(byte) : uri.front();
    if (escape) uri.remove_prefix(2);
  }
  return path;
}

std::vector<std::string> paths_in(const std::string& uri_list) {
  std::vector<std::string> paths;
  std::istringstream lines{uri_list};
  for (std::string line; std::getline(lines, line);) {
    line.resize(std::min(line.size(), line.find_first_of(std::string_view{"\r\0", 2})));
    if (line.starts_with("file://")) line.erase(0, line.find('/', 7));  // And its host.
    if (!line.empty() && line.front() != '#') paths.push_back(undo_percent_escapes(line));
  }
  return paths;
}

}  // namespace

void TransferLimits::wait_for(int descriptor) noexcept {
  pollfd watched{descriptor, POLLIN, 0};
  poll(&watched, 1, 20);
}

void TransferLimits::check(std::size_t size) const {
  if (first_.stop_requested() || second_.stop_requested()) {
    throw PlatformError("The read was stopped.");
  }
  if (size > largest_transfer) throw PlatformError("The other program sent more than 16 MB.");
  if (Clock::now() >= deadline_) throw PlatformError("The other program did not answer in time.");
}

void Transfers::read_clipboard(Read read, std::function<void(ClipboardText)> answer,
                               const std::stop_token& stop) {
  if (!clipboard_reads_) clipboard_reads_ = Queue::serial("clipboard", Priority::blocking);
  scope_.async(*clipboard_reads_, [read = std::move(read), answer = std::move(answer),
                                   limits = TransferLimits{stop, scope_.stop_token()}] {
    ClipboardText result;
    try {
      result.text = read(limits);
    } catch (const PlatformError& error) {
      result.error = std::string{"The clipboard could not be read. "} + error.what();
    }
    answer(std::move(result));
  });
}

void Transfers::read_drop(Read read, std::uintptr_t window) const {
  scope_.async(
      global_queue(Priority::blocking),
      [this, read = std::move(read), window, limits = TransferLimits{{}, scope_.stop_token()}] {
        try {
          const std::vector<std::string> paths = paths_in(read(limits));
          if (!paths.empty()) toolkit_.dropped(window, paths);
        } catch (const PlatformError& error) {
          log::library(log::Level::warn, "A drop was ignored. {}", error.what());
        }
      });
}

}  // namespace mainspring::detail
