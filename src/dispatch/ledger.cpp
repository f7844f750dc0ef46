#include "dispatch/ledger.hpp"

#include <fmt/format.h>

#include <thread>

#include "core/threads.hpp"
#include "dispatch/scope_state.hpp"
#include "mainspring/core/log.hpp"
#include "mainspring/core/thread.hpp"
#include "mainspring/dispatch/recorded.hpp"

// How work gets its identity and its notes. How a replay runs it is in ledger_replay.cpp.
namespace mainspring::detail {

using Role = Lineage::Role;

bool is_recording_or_replaying() noexcept { return Ledger::is_on(); }

void record_value(std::string_view name, FunctionRef<Value&> make, FunctionRef<const Value&> load) {
  Ledger::instance().value(name, make, load);
}

Ledger& Ledger::instance() {
  static auto* const ledger = new Ledger;
  return *ledger;
}

void Ledger::begin(Parts parts) {
  if (QueueCore* none = nullptr; !frame_queue_.compare_exchange_strong(none, parts.frame_queue)) {
    throw UsageError("Another application is being recorded or replayed. End that one first.");
  }
  {
    const std::lock_guard lock{lock_};
    parts_ = std::move(parts);
    strangers_.clear();
  }
  course_ = {};
  workers_ = parts_.taps.script ? parts_.taps.script->workers() : 0;
  replaying_ = parts_.taps.script != nullptr;
  on_ = true;
}

void Ledger::end() noexcept {
  on_ = false;
  workers_ = 0;
  stop_replaying();
  Parts old;
  std::exception_ptr deferred;
  {
    const std::lock_guard lock{lock_};
    std::swap(old, parts_);
    std::swap(deferred, deferred_);
  }
  if (deferred) old.fail(deferred);
  frame_queue_ = nullptr;
}

WorkTap Ledger::taps() {
  const std::lock_guard lock{lock_};
  return parts_.taps;
}

/// All that is known of work from a thread of the program's own is its type and the thread's name.
Lineage Ledger::of_stranger(std::string_view type, bool must_match) {
  const std::uint64_t key = mix_id(mix_id(0, chosen_thread_name()), type);
  const std::lock_guard lock{lock_};
  Stranger& stranger = strangers_[key];
  Lineage made{.id = mix_id(key, ++stranger.turns)};
  constexpr unsigned warned = ~0U;
  if (stranger.thread == 0) stranger.thread = thread_number();
  if (!must_match || stranger.thread == warned || stranger.thread == thread_number()) return made;
  stranger.thread = warned;
  owes_warning_ = true;
  return made;
}

void Ledger::log_warning() noexcept {
  if (!owes_warning_ || !owes_warning_.exchange(false)) return;
  const Unrecorded own_business;
  log::library(log::Level::warn,
               "Several threads post the same kind of work, so a replay can match it only by its "
               "order. Give each a name with set_thread_name().");
}

std::optional<Lineage> Ledger::start(Work what, const QueueCore& queue, std::string_view type) {
  Lineage* const parent = Lineage::current;
  if (parent == nullptr) return of_stranger(type, is_frame_queue(queue));
  if (parent->role == Role::unrecorded) return std::nullopt;
  if (parent->role != Role::frame) return parent->next_child();

  check({NoteKind::start, what, {}, std::string{queue.name()}});
  Lineage made{.id = ++course_.starts};
  if (!is_frame_queue(queue))
    made.chain = course_.chains.add({made.id, course_.frame, course_.time});
  return made;
}

std::optional<Lineage> Ledger::start_awaited(std::string_view type) {
  Lineage* const parent = Lineage::current;
  if (parent == nullptr) return of_stranger(type, false);
  if (parent->role == Role::unrecorded) return std::nullopt;
  if (parent->role == Role::frame) {
    return Lineage{.role = Role::awaited,
                   .id = mix_id(mix_id(course_.frame, "awaited"), ++course_.awaited)};
  }
  Lineage made = parent->next_child();
  made.role = parent->role;
  return made;
}

bool Ledger::submit(QueueCore& queue, JobRef job, Entry entry, Tracker* tracker, Work what) {
  FollowedJob followed{job};
  FollowedJob::Facts& facts = followed.facts();
  facts.what = what;
  facts.parting = entry == Entry::parting;
  if (what != Work::sync) facts.scope = dynamic_cast<ScopeState*>(tracker);
  // When a handle is dropped, and whether a scope has stopped by then, both depend on timing.
  const bool is_cleanup = entry == Entry::cleanup && !is_frame_queue(queue);
  if (facts.is_cancelled()) {
    Lineage::waste_turn();
  } else if (!is_cleanup) {
    facts.lineage = start(what, queue, what == Work::sync ? "sync" : job.type->identity->name());
  }
  facts.on_frame_queue = facts.lineage && is_frame_queue(queue);
  if (facts.on_frame_queue) {
    if (!Lineage::is(Role::frame)) {
      const QueueCore* const from = Activity::current_queue();
      facts.from = from != nullptr ? from->name() : thread_name();
    }
    if (hold(followed, tracker)) return true;
  } else if (facts.lineage && facts.scope != nullptr) {
    facts.progress.emplace(facts.scope->progress, facts.lineage->origin().root,
                           facts.lineage->depth);
  }
  return enqueue(queue, followed.ref(), entry, tracker);
}

void Ledger::post(std::function<void()> task) {
  std::unique_lock lock{lock_};
  if (parts_.frame_queue == nullptr) return;
  const Queue queue = QueueAccess::handle(parts_.frame_queue->shared_from_this());
  lock.unlock();
  queue.async(std::move(task));
}

void Ledger::sync(QueueCore& queue, FunctionRef<> fn, Entry entry) {
  const auto as = [&](Lineage* lineage, const std::optional<Note>& note) {
    auto call = [&] {
      if (note) write(*note);
      const Lineage::Scope running{lineage};
      fn();
    };
    queue.sync(FunctionRef<>{call}, entry);
  };
  if (!is_frame_queue(queue) || Lineage::is(Role::unrecorded)) {
    std::optional<Lineage> lineage = start_awaited(queue.name());
    return as(lineage ? &*lineage : nullptr, {});
  }
  if (!queue.is_current() ||
      Activity::inside(queue)) {  // It becomes a job, which `submit` follows.
    bool ran = false;
    auto call = [&] { ran = true, fn(); };
    try {
      return queue.sync(FunctionRef<>{call}, entry);
    } catch (const QueueClosed&) {
      if (ran || !is_replaying()) throw;
      throw Cancelled{};  // The recorded run had dropped the caller's task.
    }
  }
  if (Lineage::is(Role::frame)) {
    play();
    std::ignore = take_if(NoteKind::wait);
    return as(&Lineage::of_frame(), Note{.kind = NoteKind::wait, .value = {true}});
  }
  // A task of another queue that this thread serves. In other thread modes it would be a job.
  const Origin origin = start(Work::sync, queue, "sync").value_or(Lineage{}).origin();
  play({}, nullptr, origin.id);
  const Note note{NoteKind::run, Work::sync, origin, std::string{thread_name()}};
  if (const Note* const next = peek(); next != nullptr && next->origin.id == origin.id) {
    parts_.taps.script->take();
  } else if (next != nullptr) {
    diverge(
        "a sync() onto the frame queue came too early, and cannot wait on this thread. Replay "
        "it in the thread mode that it was recorded in");
  }
  as(&Lineage::of_frame(), note);
}

void Ledger::stop_scope(ScopeState& scope, FunctionRef<> mark_stopped) noexcept {
  if (Lineage::is(Role::frame)) {
    if (const auto recorded = take_if(NoteKind::stop)) catch_up(scope, *recorded);
    std::unique_lock lock{scope.progress.lock};
    mark_stopped();
    const Frontier frontier = scope.progress.frontier();
    lock.unlock();
    std::vector<std::uint64_t> pairs;
    for (const auto& [root, reached] : frontier) {
      if (pairs.size() < 2 * most_listed_roots) pairs.insert(pairs.end(), {root, reached});
    }
    write({.kind = NoteKind::stop, .value = to_value(pairs)});
  } else {
    mark_stopped();
  }
  if (!is_replaying() || scope.empty()) return;
  release([&](const Held& held) {
    return held.job.facts().scope == &scope && held.job.facts().is_cancelled();
  });
}

void Ledger::value(std::string_view name, FunctionRef<Value&> make,
                   FunctionRef<const Value&> load) {
  const bool in_frame = Lineage::is(Role::frame);
  const std::optional<Lineage> own = in_frame ? std::nullopt : start_awaited(name);
  const WorkTap both = taps();
  Script* const script = both.script.get();
  Note note{.kind = NoteKind::value, .origin = {own ? own->id : 0}, .name = std::string{name}};
  const auto keep = [&] {
    if (in_frame) return write(note);
    if (both.tape && own) both.tape->write(note);
  };

  std::optional<Note> stored;
  if (in_frame) {
    const Note* next = nullptr;
    while ((next = peek()) != nullptr && is_optional(next->kind)) script->take();
    if (next != nullptr && (next->kind != NoteKind::value || next->name != name)) {
      check(note);
      throw Cancelled{};
    }
    if (next != nullptr) stored = script->take();
  } else if (own && script != nullptr) {
    stored = find_value(*script, note, *own);
  }

  if (stored) {
    note = std::move(*stored);
    keep();
    try {
      if (!note.failed) return load(note.value);
      std::ignore = note.value.as_text();
    } catch (const Error& misfit) {
      std::rethrow_exception(
          script->fault(fmt::format("for {}, {}", describe(note), misfit.what())));
    }
    throw Error(note.value.as_text());
  }
  try {
    const Lineage::Scope a_replay_has_none_of_this{nullptr};
    make(note.value);
  } catch (...) {
    note.failed = true;
    note.value = {mainspring::describe(std::current_exception())};
    if (!is_cancellation(std::current_exception())) keep();
    throw;
  }
  keep();
}

/// Gives nothing if the caller is to get the value for itself.
std::optional<Note> Ledger::find_value(Script& script, const Note& wanted, const Lineage& asker) {
  const bool may_wait = Lineage::current == nullptr && this_thread.pinned == nullptr;
  for (bool later = true; (later || may_wait) && is_replaying();) {
    std::optional<Note> found = script.find_value(asker.id, later);
    if (found && found->name != wanted.name) {
      std::rethrow_exception(
          script.fault(fmt::format("a task asks for {}, where the recorded run had {}",
                                   describe(wanted), describe(*found))));
    }
    if (found) return found;
    later = later && asker.role == Role::task && this_thread.pinned == nullptr;
    if (later || may_wait) std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
  // The recorded run never got so far. A task can end here, and a thread has waited for the end.
  if (Lineage::is(Role::task) && is_replaying()) throw Cancelled{};
  if (Lineage::is(Role::awaited) && is_replaying()) {
    std::rethrow_exception(script.fault(fmt::format("the recording lacks {}", describe(wanted))));
  }
  return std::nullopt;
}

bool Ledger::quit(int exit_code) noexcept {
  if (!Lineage::is(Role::frame)) return !is_replaying() || Lineage::is(Role::unrecorded);
  if (!std::exchange(course_.has_quit, true)) {
    check({.kind = NoteKind::quit, .value = to_value(exit_code)});
  }
  return true;
}

bool Ledger::defer(const std::exception_ptr& error) noexcept {
  const std::lock_guard lock{lock_};
  if (!is_replaying() || Lineage::is(Role::frame)) return false;
  if (!deferred_) deferred_ = error;
  return true;
}

void Ledger::write(const Note& note) noexcept {
  if (!parts_.taps.tape) return;
  if (std::exchange(course_.owes_frame_start, false)) {
    parts_.taps.tape->write({NoteKind::frame_start});
  }
  parts_.taps.tape->write(note);
}

}  // namespace mainspring::detail
