#include "mainspring/core/trace.hpp"

#include <array>
#include <cstring>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "core/os.hpp"
#include "core/threads.hpp"
#include "mainspring/core/detail/sync.hpp"
#include "mainspring/core/error.hpp"
#include "mainspring/core/thread.hpp"

namespace mainspring::trace {
namespace {

constexpr std::size_t page_size = 2U << 20U;
constexpr std::size_t longest_name = 1024;

struct Header {
  TimePoint begin;
  TimePoint end;
  std::size_t name_size;
};

/// Headers and names, end to end. Memory that was never written is never resident.
struct Page {
  std::unique_ptr<std::array<char, page_size>> bytes;
  std::size_t used = 0;
  std::uint64_t dropped = 0;
};

struct Lane {
  const unsigned thread = mainspring::detail::thread_number();
  const std::string name{thread_name()};
  Page spare;                         // The collector's.
  mainspring::detail::SpinLock lock;  // Guards the two below.
  Page page;
  bool ended = false;
};

struct Lanes {
  std::mutex mutex;  // Guards the list.
  std::vector<std::shared_ptr<Lane>> all;
};

Lanes& lanes() {
  static auto* const instance = new Lanes;
  return *instance;
}

std::vector<std::shared_ptr<Lane>> current_lanes() {
  const std::lock_guard lock{lanes().mutex};
  return lanes().all;
}

constinit thread_local Lane* own_lane = nullptr;
constinit thread_local bool thread_ended = false;

// The list keeps a lane until it has ended.
void close_lane(void* own) {
  Lane& lane = *static_cast<Lane*>(own);
  own_lane = nullptr;
  thread_ended = true;
  const std::lock_guard lock{lane.lock};
  lane.ended = true;
}

Lane* open_lane() {
  if (thread_ended) return nullptr;
  auto lane = std::make_shared<Lane>();
  own_lane = lane.get();
  os::at_thread_end(close_lane, own_lane);
  const std::lock_guard lock{lanes().mutex};
  lanes().all.push_back(std::move(lane));
  return own_lane;
}

/// Swaps the lane's pages, and forgets the lane if its thread has ended.
Page& turn_page(const std::shared_ptr<Lane>& lane) {
  lane->spare.used = lane->spare.dropped = 0;
  std::unique_lock lock{lane->lock};
  std::swap(lane->page, lane->spare);
  if (lane->ended) {
    lock.unlock();
    const std::lock_guard list_lock{lanes().mutex};
    std::erase(lanes().all, lane);
  }
  return lane->spare;
}

}  // namespace

constinit std::atomic<bool> detail::capturing{false};

void detail::record(std::string_view name, TimePoint begin, TimePoint end) noexcept {
  Lane* const lane = own_lane != nullptr ? own_lane : open_lane();
  if (lane == nullptr) return;
  const Header header{begin, end, std::min(name.size(), longest_name)};
  const std::lock_guard lock{lane->lock};
  Page& page = lane->page;
  if (!enabled()) return;
  if (!page.bytes) page.bytes.reset(new (std::nothrow) std::array<char, page_size>);
  if (!page.bytes || page.used + sizeof header + header.name_size > page_size) {
    ++page.dropped;
    return;
  }
  char* const place = page.bytes->data() + page.used;
  std::memcpy(place, &header, sizeof header);
  page.used += sizeof header + name.copy(place + sizeof header, header.name_size);
}

Capture::Capture() {
  if (detail::capturing.exchange(true)) {
    throw UsageError("A trace is being captured already. End that one first.");
  }
}

Capture::~Capture() {
  detail::capturing = false;
  for (const auto& lane : current_lanes()) {
    lane->spare = {};
    turn_page(lane) = {};
  }
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): only a live capture may collect.
std::uint64_t Capture::collect(const std::function<void(const Entry&)>& take) const {
  std::uint64_t dropped = 0;
  for (const auto& lane : current_lanes()) {
    const Page& page = turn_page(lane);
    dropped += page.dropped;
    for (std::size_t offset = 0; offset < page.used;) {
      Header header{};
      std::memcpy(&header, page.bytes->data() + offset, sizeof header);
      const std::string_view name{page.bytes->data() + offset + sizeof header, header.name_size};
      take({lane->thread, lane->name, name, header.begin, header.end});
      offset += sizeof header + name.size();
    }
  }
  return dropped;
}

}  // namespace mainspring::trace
