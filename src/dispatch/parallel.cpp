#include "mainspring/dispatch/parallel.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "dispatch/exit.hpp"
#include "dispatch/failures.hpp"
#include "dispatch/ledger.hpp"
#include "dispatch/pool.hpp"
#include "dispatch/scope_state.hpp"
#include "dispatch/wait.hpp"

namespace mainspring::detail {
namespace {

/// One parallel loop, on the caller's stack. Each thread that joins invites two more, so waking
/// many workers takes logarithmic time. An invitation that no worker took is withdrawn, so the
/// caller never waits for a worker that has not begun.
class Loop {
 public:
  static constexpr std::size_t most_threads = 64;

  Loop(Pool& pool, std::size_t first, std::size_t count, std::size_t threads,
       FunctionRef<std::size_t, std::size_t> run_range)
      : pool_(pool), count_(count), threads_(threads), run_range_(run_range), next_(first) {}

  void run() {
    // The helpers use this stack, so the caller cannot leave even by an exception. It enters the
    // graph first, and a helper's `sync` that needs the caller is then the one to fail.
    Wait wait{{.call = "parallel_for()", .work = this, .still_running = true}, done_};
    take_part(0);
    if (--present_ > 0) {
      wait.begin_blocking();
      block_until(done_, {});
    }
    if (error_) std::rethrow_exception(error_);
  }

 private:
  struct Invitation final : Runnable {
    void run() noexcept override {
      Loop& joined = *loop;
      const Parting parting{joined.parting_};
      joined.take_part(seat);
      if (--joined.present_ == 0) joined.done_.set();
    }
    Loop* loop;
    std::size_t seat;
    unsigned list;
  };

  void take_part(std::size_t seat) noexcept {
    const std::size_t first = 2 * seat + 1;
    const std::size_t end = next_ < count_ ? std::min(first + 2, threads_) : first;
    for (std::size_t guest = first; guest < end; ++guest) {
      ++present_;
      invitations_[guest].loop = this;
      invitations_[guest].seat = guest;
      invitations_[guest].list = pool_.submit(invitations_[guest]);
    }
    run_ranges();
    for (std::size_t guest = first; guest < end; ++guest) {
      if (pool_.withdraw(invitations_[guest], invitations_[guest].list)) --present_;
    }
  }

  void run_ranges() noexcept {
    const Activity activity{nullptr, this};
    // Ranges shrink towards the end: few claims, and the threads finish together.
    const std::size_t smallest = std::max<std::size_t>(1, count_ / (threads_ * 128));
    std::size_t begin = next_;
    while (begin < count_) {
      const std::size_t left = count_ - begin;
      const std::size_t size = std::min(left, std::max(smallest, left / (threads_ * 4)));
      if (!next_.compare_exchange_weak(begin, begin + size)) continue;
      try {
        run_range_(begin, begin + size);
      } catch (...) {
        next_ = count_;
        const std::lock_guard lock{error_mutex_};
        keep_first(error_, std::current_exception());
      }
      begin = next_;
    }
  }

  Pool& pool_;
  const void* const parting_ = Parting::current();
  const std::size_t count_;
  const std::size_t threads_;
  const FunctionRef<std::size_t, std::size_t> run_range_;
  alignas(cache_line) std::atomic<std::size_t> next_;
  alignas(cache_line) std::atomic<std::size_t> present_{1};  // Threads and open invitations.
  Signal done_;
  std::mutex error_mutex_;
  std::exception_ptr error_;
  std::array<Invitation, most_threads> invitations_;
};

/// Helpers cost a few microseconds. So the caller starts alone, and stays so for as long as the
/// loop looks like taking less. Returns how far it got.
std::size_t run_while_short(std::size_t count, FunctionRef<std::size_t, std::size_t> run_range) {
  constexpr Duration worth_sharing = std::chrono::microseconds{6};
  const TimePoint start = Clock::now();
  std::size_t done = 0;
  for (std::size_t size = count / 128; size > 0; size = std::min(count / 8, count - done)) {
    run_range(done, done + size);
    done += size;
    const double share_done = static_cast<double>(done) / static_cast<double>(count);
    const Duration slack =
        std::chrono::nanoseconds{60};  // Reading the clock is in the first range.
    if (Clock::now() - start - slack > worth_sharing * share_done) break;
  }
  return done;
}

void share_out(std::size_t count, FunctionRef<std::size_t, std::size_t> run_range) {
  Pool* const own = Pool::current();
  Pool& pool =
      own != nullptr && own->priority() == Priority::background ? *own : Pool::of(Priority::high);
  const std::size_t threads = std::min({count, std::size_t{pool.width()}, Loop::most_threads});
  if (threads <= 1 || is_forked_child) return run_range(0, count);
  const std::size_t done = count <= 65536 ? run_while_short(count, run_range) : 0;
  if (done < count) Loop{pool, done, count, threads, run_range}.run();
}

}  // namespace

void run_parallel(std::size_t count, FunctionRef<std::size_t, std::size_t> run_range) {
  if (!Ledger::is_on()) return share_out(count, run_range);
  // What the body starts must get the same ids whichever thread runs it, so the blocks are fixed.
  const std::optional<Lineage> loop = Ledger::instance().start_awaited("parallel_for");
  const std::size_t blocks = std::min<std::size_t>(count, 256);
  const auto start_of = [&](std::size_t block) {
    return count / blocks * block + std::min(block, count % blocks);
  };
  auto run_blocks = [&](std::size_t begin, std::size_t end) {
    for (std::size_t block = begin; block < end; ++block) {
      std::optional<Lineage> own;
      if (loop) own.emplace(loop->child(block)).role = loop->role;
      const Lineage::Scope running{own ? &*own : nullptr};
      run_range(start_of(block), start_of(block + 1));
    }
  };
  share_out(blocks, FunctionRef<std::size_t, std::size_t>{run_blocks});
}

}  // namespace mainspring::detail
