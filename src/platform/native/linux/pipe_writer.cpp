#include "platform/native/linux/pipe_writer.hpp"

#include <fcntl.h>
#include <poll.h>

#include <cerrno>

#include "core/threads.hpp"
#include "mainspring/core/detail/quiet_pipes.hpp"
#include "mainspring/core/time.hpp"
#include "platform/native/linux/transfers.hpp"

namespace mainspring::detail {

PipeWriter::PipeWriter() : thread_(start_thread("clipboard", [this] { serve(); })) {}

PipeWriter::~PipeWriter() {
  stopping_ = true;
  doorbell_.ring();
  thread_.join();
}

void PipeWriter::send(Descriptor pipe, std::shared_ptr<const std::string> text) {
  fcntl(pipe.number(), F_SETFL, fcntl(pipe.number(), F_GETFL) | O_NONBLOCK);
  const std::lock_guard lock{mutex_};
  arrivals_.push_back({std::move(pipe), std::move(text)});
  doorbell_.ring();
}

void PipeWriter::serve() {
  const QuietPipes quiet;
  while (!stopping_) take_turn(-1);
  const TimePoint deadline = Clock::now() + std::chrono::seconds{1};
  take_turn(0);
  while (!transfers_.empty() && Clock::now() < deadline && take_turn(100)) {
  }
}

bool PipeWriter::take_turn(int timeout_ms) {
  std::vector<pollfd> watched{{doorbell_.number(), POLLIN, 0}};
  for (const Transfer& transfer : transfers_)
    watched.push_back({transfer.pipe.number(), POLLOUT, 0});
  if (poll(watched.data(), watched.size(), timeout_ms) == 0) return false;
  doorbell_.drain();
  {
    const std::lock_guard lock{mutex_};
    for (Transfer& arrival : arrivals_) transfers_.push_back(std::move(arrival));
    arrivals_.clear();
  }
  for (Transfer& transfer : transfers_) {
    const auto rest = std::string_view{*transfer.text}.substr(transfer.sent);
    const ssize_t written = write(transfer.pipe.number(), rest.data(), rest.size());
    if (written >= 0) transfer.sent += static_cast<std::size_t>(written);
    if (written < 0 && errno != EAGAIN && errno != EINTR) transfer.sent = transfer.text->size();
  }
  std::erase_if(transfers_, [](const Transfer& at) { return at.sent == at.text->size(); });
  while (transfers_.size() > most_pastes) transfers_.erase(transfers_.begin());
  return true;
}

}  // namespace mainspring::detail
