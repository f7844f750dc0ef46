#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "mainspring/core/detail/sync.hpp"
#include "mainspring/dispatch/detail/tape.hpp"

namespace mainspring::detail {

/// All the work that goes back to one start on the frame thread shares one of these.
struct Chain {
  std::uint64_t root = 0;
  std::uint64_t frame = 0;
  Duration began{};  ///< In the recorded run's time.
  long held = 0;     ///< The owners that only wait for their place. The `Ledger`'s lock guards it.
  bool cut_short = false;  ///< The recorded run cancelled some of it, which a replay may have run.
};

/// How far each chain had come, by root, in the work of a scope.
using Frontier = std::map<std::uint64_t, std::uint64_t>;

/// One task or timer of a scope, off the frame thread. A replay stops a scope only once its work
/// has come as far as it had in the recorded run.
class Progress {
 public:
  /// Those of one scope.
  struct List {
    SpinLock lock;  // Guards the links.
    Progress* first = nullptr;

    /// The caller holds the lock.
    [[nodiscard]] Frontier frontier() const;
  };

  Progress(List& list, std::uint64_t root, std::uint64_t depth) noexcept;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void wait_at(std::uint64_t depth) noexcept { reached_ = 2 * depth; }
  /// A recording says so just before the work asks whether its scope has stopped, and a replay just
  /// after. So whichever way a race goes, the replay does no less than the recorded run.
  void begin() noexcept { reached_ |= 1; }

 private:
  List& list_;
  const std::uint64_t root_;
  std::atomic<std::uint64_t> reached_;
  Progress** link_;
  Progress* next_;
};

/// Who is running on a thread, while a run is recorded or replayed. Work takes its id from that of
/// the work which starts it, and from its turn there. A thread of the program's own has none.
struct Lineage {
  enum class Role : std::uint8_t {
    task,
    awaited,  ///< A `sync` or a parallel loop that the frame thread waits for.
    draw,
    frame,       ///< Hooks, constructors, and the frame queue's work.
    unrecorded,  ///< The library's own business.
  };

  /// Makes one the thread's for its lifetime.
  class Scope {
   public:
    explicit Scope(Lineage* lineage) noexcept : outer_(std::exchange(current, lineage)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { current = outer_; }

   private:
    Lineage* outer_;
  };

  [[nodiscard]] static bool is(Role wanted) noexcept {
    return current != nullptr && current->role == wanted;
  }
  /// These two have no state, so any number of threads can share them.
  static Lineage& of_frame();
  static Lineage& of_library();
  /// The calling work has asked whether its scope has stopped, and it had not.
  static void passed_check() noexcept {
    if (current != nullptr && current->progress != nullptr) current->progress->begin();
  }
  /// A post was refused. In a replay it may be accepted, and must not move the ids of later ones.
  static void waste_turn() noexcept {
    if (current != nullptr && current->role < Role::frame) ++current->turns;
  }
  /// The calling work goes on as `next`, if it is work off the frame thread.
  static void become(const Lineage& next) noexcept;

  /// That of its child number `turn`.
  [[nodiscard]] Lineage child(std::uint64_t turn) const;
  [[nodiscard]] Lineage next_child() { return child(++turns); }
  [[nodiscard]] Origin origin() const noexcept {
    return {id, chain ? chain->root : 0, chain ? chain->frame : 0};
  }

  Role role = Role::task;
  std::uint64_t id = 0;
  std::uint64_t turns = 0;
  std::uint64_t depth = 0;
  /// A timer or a draw led to it, so a replay may well have more of it than the recorded run.
  bool may_be_extra = false;
  std::shared_ptr<Chain> chain{};
  Progress* progress = nullptr;

  static inline constinit thread_local Lineage* current = nullptr;
};

/// Mixes two numbers into an id, which is never 0, and which any reader of JSON keeps exact.
[[nodiscard]] std::uint64_t mix_id(std::uint64_t first, std::uint64_t second) noexcept;
[[nodiscard]] std::uint64_t mix_id(std::uint64_t first, std::string_view second) noexcept;

}  // namespace mainspring::detail
