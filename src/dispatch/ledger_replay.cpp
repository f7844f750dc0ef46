// How a replay checks the frame thread's notes, and gives work its recorded place.

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "dispatch/alarms.hpp"
#include "dispatch/ledger.hpp"
#include "dispatch/pinned_core.hpp"
#include "dispatch/scope_state.hpp"
#include "dispatch/wait.hpp"
#include "mainspring/core/log.hpp"

namespace mainspring::detail {
namespace {

using namespace std::chrono_literals;

/// Late work gets this long, and twice what it took in the recorded run.
constexpr Duration least_patience = 10s;

/// Whether the program's own code makes such a note, and must do so again in a replay.
bool is_an_act(NoteKind kind) {
  return kind == NoteKind::start || kind == NoteKind::value || kind == NoteKind::quit;
}

std::string name_work(Work what) {
  if (what == Work::event) return "an event";
  return what == Work::sync ? "a sync()" : fmt::format("a {}", name_of(what));
}

std::string print_number(const Value& value) {
  if (const auto* const number = std::get_if<std::int64_t>(&value.data))
    return fmt::to_string(*number);
  const auto* const number = std::get_if<std::uint64_t>(&value.data);
  return number != nullptr ? fmt::to_string(*number) : "no number";
}

}  // namespace

std::string Ledger::describe(const Note& note) {
  switch (note.kind) {
    case NoteKind::start:
      return fmt::format("the start of {} on {:?}", name_work(note.what), note.name);
    case NoteKind::run: {
      std::string text = name_work(note.what);
      if (note.what == Work::event) text += fmt::format(" of the type {:?}", note.name);
      if (note.what != Work::event && !note.name.empty())
        text += fmt::format(" from {:?}", note.name);
      if (note.origin.root != 0)
        text += fmt::format(" that goes back to frame {}", note.origin.frame);
      return text;
    }
    case NoteKind::layers:
      return "a change of layers";
    case NoteKind::destroy:
      return "the end of a removed layer";
    case NoteKind::value:
      return fmt::format("the value {:?}", note.name);
    case NoteKind::quit:
      return fmt::format("a quit with code {}", print_number(note.value));
    default:
      return "nothing more";
  }
}

const Note* Ledger::peek() noexcept {
  if (!is_replaying()) return nullptr;
  const Note* const next = parts_.taps.script->peek();
  if (next != nullptr) return next;
  course_.ran_out = true;  // A crash ended the file, so the rest is not known.
  stop_replaying();
  return nullptr;
}

void Ledger::diverge(std::string_view reason) noexcept {
  if (!is_replaying()) return;
  std::unique_lock lock{lock_};
  const std::exception_ptr likely_cause = std::exchange(deferred_, nullptr);
  lock.unlock();
  parts_.fail(likely_cause ? likely_cause
                           : parts_.taps.script->fault(fmt::format(
                                 "the replay differs in frame {}: {}", course_.frame, reason)));
  stop_replaying();
}

void Ledger::stop_replaying() noexcept {
  replaying_ = false;
  release([](const Held& /*any*/) { return true; });
}

std::optional<Note> Ledger::check(const Note& note) noexcept {
  write(note);
  const Note* next = nullptr;
  while ((next = peek()) != nullptr && is_optional(next->kind)) parts_.taps.script->take();
  if (next == nullptr) return std::nullopt;
  if (next->kind == note.kind && next->what == note.what && next->name == note.name &&
      (note.kind != NoteKind::quit || describe(*next) == describe(note))) {
    return parts_.taps.script->take();
  }
  diverge(fmt::format("it has {}, where the recorded run had {}", describe(note),
                      is_an_act(next->kind) ? describe(*next) : "nothing more"));
  return std::nullopt;
}

std::optional<Note> Ledger::take_if(NoteKind kind) noexcept {
  const Note* const next = peek();
  if (next == nullptr || next->kind != kind) return std::nullopt;
  return parts_.taps.script->take();
}

void Ledger::checksum(std::uint64_t sum) noexcept {
  const Note note{.kind = NoteKind::checksum, .value = {sum}};
  write(note);
  while (take_if(NoteKind::wait) || take_if(NoteKind::stop) || take_if(NoteKind::cancel)) {
  }
  const Note* const next = peek();
  if (next == nullptr) return;
  if (next->kind != NoteKind::checksum) {
    const bool is_news = !is_an_act(next->kind);
    if (!is_news || std::exchange(course_.lacked_checksum, true)) return;
    const Unrecorded own_business;
    return log::library(log::Level::warn, "The recording has no checksum for frame {}.",
                        course_.frame);
  }
  if (next->count() != sum) {
    return diverge(fmt::format("its checksum is {}, and that of the recorded run was {}", sum,
                               print_number(next->value)));
  }
  parts_.taps.script->take();
}

bool Ledger::hold(FollowedJob& job, Tracker* tracker) {
  if (!is_replaying()) return false;
  const FollowedJob::Facts& facts = job.facts();
  // A thread that stops the scope sees this count, or else we see that it has stopped.
  if (tracker != nullptr) tracker->enter();
  std::unique_lock lock{lock_};
  if (!is_replaying() || !facts.lineage || facts.is_cancelled()) {
    lock.unlock();
    if (tracker != nullptr) tracker->leave();
    return false;
  }
  if (facts.lineage->chain) ++facts.lineage->chain->held;
  held_.emplace(facts.lineage->id, Held{std::move(job), tracker, ++arrivals_});
  lock.unlock();
  arrived_.set();
  return true;
}

/// The caller holds the lock.
Ledger::HeldJobs::node_type Ledger::extract(HeldJobs::iterator place) noexcept {
  if (place == held_.end()) return {};
  const auto& lineage = place->second.job.facts().lineage;
  if (lineage && lineage->chain) --lineage->chain->held;
  return held_.extract(place);
}

void Ledger::withdraw(std::uint64_t id) noexcept {
  HeldJobs::node_type dropped;
  const std::lock_guard lock{lock_};
  dropped = extract(held_.find(id));
}

/// Posts the jobs that `pick` accepts, in the order of their arrival. A timer's or an event's is
/// dropped, because its time has not come, and so is a task that the recorded run may never have
/// had.
void Ledger::release(const std::function<bool(const Held&)>& pick) noexcept {
  std::vector<HeldJobs::node_type> picked;
  std::shared_ptr<QueueCore> queue;
  {
    const std::lock_guard lock{lock_};
    for (auto at = held_.begin(); at != held_.end();) {
      if (const auto place = at++; pick(place->second)) picked.push_back(extract(place));
    }
    if (!picked.empty()) queue = frame_queue_.load()->shared_from_this();
  }
  std::sort(picked.begin(), picked.end(), [](const auto& one, const auto& other) {
    return one.mapped().arrival < other.mapped().arrival;
  });
  for (HeldJobs::node_type& node : picked) {
    Tracker* const tracker = node.mapped().tracker;
    const FollowedJob::Facts& facts = node.mapped().job.facts();
    const bool is_extra = facts.what == Work::task && facts.lineage && facts.lineage->may_be_extra;
    if (facts.what != Work::timer && facts.what != Work::event && !is_extra) {
      enqueue(*queue, node.mapped().job.ref(), Entry::cleanup, tracker);
    }
    node = {};
    if (tracker != nullptr) tracker->leave();
  }
}

/// `age` is how long such work had been under way in the recorded run.
bool Ledger::can_still_come(std::uint64_t root, Duration& age) {
  age = course_.time - course_.stranger_heard;
  if (root == 0) return true;
  const std::shared_ptr<Chain> chain = course_.chains.find(root);
  if (!chain) return false;
  age = course_.time - chain->began;
  const std::lock_guard lock{lock_};
  return chain.use_count() - 1 > chain->held;
}

bool Ledger::await(const Origin& origin, const std::function<bool()>& ready,
                   const Awaited* waiting) {
  if (ready()) return true;
  const TimePoint start = Clock::now();
  Duration skipped{};
  while (is_replaying()) {
    serve_own_queues();
    if (!parts_.keep_waiting()) stop_replaying();
    arrived_.reset();
    Duration age{};
    const bool can_come = can_still_come(origin.root, age);
    // A worker may have started its timer late. A thread of the program's own cannot be hurried.
    const Duration most = origin.root != 0 ? age : origin.id == 0 ? course_.time : 0s;
    const auto next = Alarms::until_next_in_replay();
    const bool only_time_helps = next && *next <= most - skipped && is_quiet();
    if (ready()) return true;
    if (only_time_helps && can_come && Clock::now() - start < least_patience) {
      Alarms::skip(*next);
      skipped += *next;
      continue;
    }
    if (!can_come || Clock::now() - start > least_patience + 2 * std::min<Duration>(age, 24h))
      break;
    std::optional<Wait> wait;  // It tells held work that a constructor is waiting for it.
    if (waiting != nullptr) wait.emplace(*waiting, arrived_);
    block_until(arrived_, {}, Clock::now() + 200us);
  }
  return false;
}

bool Ledger::run_held(const Note& wanted, const Awaited* waiting) {
  HeldJobs::node_type node;
  const auto has_come = [&] {
    const std::lock_guard lock{lock_};
    node = extract(held_.find(wanted.origin.id));
    return !node.empty();
  };
  if (!await(wanted.origin, std::ref(has_come), waiting)) return false;
  if (wanted.origin.root == 0 && !wanted.name.empty()) course_.stranger_heard = course_.time;
  parts_.taps.script->take();
  auto& queue = static_cast<PinnedCore&>(*frame_queue_);
  Held& held = node.mapped();
  enqueue(queue, held.job.ref(), Entry::cleanup, held.tracker);
  if (held.tracker != nullptr) held.tracker->leave();
  queue.serve_to(queue.position());
  return true;
}

void Ledger::play(const Chores& chores, const Awaited* waiting, std::uint64_t until) {
  if (!is_replaying() || Activity::inside(*frame_queue_)) return;
  while (const Note* const next = peek()) {
    const Note wanted{next->kind, next->what, next->origin, next->name};
    if (wanted.kind == NoteKind::run) {
      if (wanted.origin.id == until) return;
      if (!run_held(wanted, waiting)) diverge(describe(wanted) + " never came");
    } else if (chores && (wanted.kind == NoteKind::layers || wanted.kind == NoteKind::destroy)) {
      parts_.taps.script->take();
      const auto is_done = [&] { return chores(wanted); };
      if (!await({}, is_done)) diverge(describe(wanted) + " never came");
    } else if (is_optional(wanted.kind) &&
               (chores || wanted.kind == NoteKind::stop || wanted.kind == NoteKind::cancel)) {
      parts_.taps.script->take();
    } else {
      return;
    }
  }
}

void Ledger::expect_no_more(const Tracker& tracker) noexcept {
  const auto* const scope = dynamic_cast<const ScopeState*>(&tracker);
  std::unique_lock lock{lock_};
  const auto found = std::find_if(held_.begin(), held_.end(), [&](const auto& entry) {
    return entry.second.tracker == &tracker;
  });
  if (found == held_.end()) return;
  const Note extra = found->second.job.facts().note();
  if (extra.what != Work::sync || scope == nullptr || !scope->cancels(false)) {
    lock.unlock();
    return diverge("the recording does not know " + describe(extra));
  }
  HeldJobs::node_type node = extract(found);
  lock.unlock();
  Tracker* const counted = node.mapped().tracker;
  node = {};
  counted->leave();
}

void Ledger::expect_end_of_wait(const Tracker& tracker, TimePoint since) noexcept {
  expect_no_more(tracker);
  if (!is_replaying()) return;
  if (!parts_.keep_waiting()) return stop_replaying();
  const Duration at_most = std::min<Duration>(parts_.taps.script->next_time(), 24h);
  if (Clock::now() - since > least_patience + 2 * at_most) diverge("a wait for work does not end");
}

/// Such work gets no further until the replay does, so to wait for it is of no use.
std::set<std::uint64_t> Ledger::roots_blocked_in_sync() {
  std::set<std::uint64_t> roots;
  const std::lock_guard lock{lock_};
  for (const auto& entry : held_) {
    const FollowedJob::Facts& facts = entry.second.job.facts();
    if (facts.what == Work::sync && facts.lineage) roots.insert(facts.lineage->origin().root);
  }
  return roots;
}

void Ledger::catch_up(ScopeState& scope, const Note& stop) {
  Frontier recorded;
  try {
    const auto pairs = from_value<std::vector<std::uint64_t>>(stop.value);
    for (std::size_t at = 0; at + 1 < pairs.size(); at += 2) recorded[pairs[at]] = pairs[at + 1];
  } catch (const Error& misfit) {
    return diverge(misfit.what());
  }
  for (const auto& entry : recorded) {
    if (const auto chain = course_.chains.find(entry.first)) chain->cut_short = true;
  }
  const auto has_caught_up = [&] {
    const std::set<std::uint64_t> blocked = roots_blocked_in_sync();
    const std::lock_guard lock{scope.progress.lock};
    const Frontier now = scope.progress.frontier();
    return std::all_of(now.begin(), now.end(), [&](const auto& entry) {
      return blocked.contains(entry.first) ||
             (recorded.contains(entry.first) && entry.second >= recorded[entry.first]);
    });
  };
  if (scope.active_hold() == nullptr) await({}, has_caught_up);
}

void Ledger::serve_own_queues() {
  const Lineage::Scope not_the_frames_work{nullptr};
  PinnedCore::serve_all();  // Work may pass through any queue of this thread.
}

bool Ledger::is_quiet() {
  return !course_.workers.sees_work() && !others_have_backlog(*frame_queue_) &&
         !course_.workers.sees_work();
}

/// Timers off the frame thread skip the time that a replay saves. They do so only while no work is
/// under way, or a timeout could overtake the work that it watches.
void Ledger::pass_time() {
  if (!is_replaying()) return;
  const Duration time = std::max(parts_.taps.script->next_time(), course_.time);
  TimePoint until = course_.time_passed + (time - std::exchange(course_.time, time));
  for (Duration left{}; (left = until - Clock::now()) > 0s && is_replaying();) {
    const auto next = Alarms::until_next_in_replay();
    if (!next || is_quiet()) {
      const Duration step = std::min(Alarms::until_next_in_replay().value_or(left), left);
      Alarms::skip(step);
      until -= step;
      continue;
    }
    serve_own_queues();
    if (!parts_.keep_waiting()) stop_replaying();
    std::this_thread::sleep_for(std::min<Duration>(left, 20us));
  }
  course_.time_passed = Clock::now();
}

/// What ended the recorded run may have been in the background, so that gets time to happen again.
void Ledger::await_crash() {
  const Unrecorded own_business;
  log::library(log::Level::warn,
               "The recording has no end, so its run crashed, was killed or called exit().");
  Alarms::skip(100ms);
  for (const TimePoint limit = Clock::now() + least_patience;
       Clock::now() < limit && parts_.keep_waiting();) {
    serve_own_queues();
    if (is_quiet()) return;
    std::this_thread::sleep_for(200us);
  }
}

void Ledger::before_frame(const Chores& chores) {
  pass_time();
  play(chores);
  std::ignore = take_if(NoteKind::frame_start);
  course_.owes_frame_start = true;  // It is written only if a note follows before the input.
}

void Ledger::take_input() noexcept {
  course_.owes_frame_start = false;
  const Note* next = nullptr;
  while ((next = peek()) != nullptr && is_optional(next->kind)) parts_.taps.script->take();
  if (next != nullptr && next->kind != NoteKind::frame && next->kind != NoteKind::end) {
    diverge("it lacks " + describe(*next));
  }
}

void Ledger::end_frame() noexcept {
  const Note* next = nullptr;
  while ((next = peek()) != nullptr && is_optional(next->kind)) parts_.taps.script->take();
  if (next != nullptr && is_an_act(next->kind)) {
    diverge("it lacks " + describe(*next));
  }
  log_warning();
  ++course_.frame;
  course_.awaited = 0;
}

std::optional<Ledger::End> Ledger::play_to_end(const Chores& chores, bool has_failed) {
  if (!parts_.taps.script || has_failed || parts_.taps.script->has_frames()) return std::nullopt;
  pass_time();
  play(chores);
  if (const auto last_start = take_if(NoteKind::frame_start)) {  // A crash came before its input.
    chores(*last_start);
    play(chores);
  }
  const Note* const last = peek();
  if (course_.ran_out) await_crash();
  if (last == nullptr) return std::nullopt;
  End end;
  try {
    if (last->kind != NoteKind::end) throw Error("it lacks " + describe(*last));
    end = from_value<End>(last->value);
  } catch (const Error& fault) {
    diverge(fault.what());
    return std::nullopt;
  }

  const auto has_failed_too = [&] {
    const std::lock_guard lock{lock_};
    return deferred_ != nullptr;
  };
  if (!end.error) {
    refuse_unknown_work(end);
  } else if (!await({}, has_failed_too)) {
    diverge(
        fmt::format("it ends well, and the recorded run ended with the error {:?}", *end.error));
  }
  return end;
}

/// Work that the recorded run had finished has left all that it ever would for the frame thread.
void Ledger::refuse_unknown_work(const End& end) {
  if (!end.unfinished) return;
  const std::set<std::uint64_t> unfinished(end.unfinished->begin(), end.unfinished->end());
  const auto had_finished = [&](const Chain& chain) {
    return !chain.cut_short && !unfinished.contains(chain.root);
  };
  await({}, [&] {
    const std::set<std::uint64_t> blocked = roots_blocked_in_sync();
    const std::vector<std::uint64_t> roots = course_.chains.roots();
    return std::none_of(roots.begin(), roots.end(), [&](std::uint64_t root) {
      Duration age{};
      if (blocked.contains(root) || !can_still_come(root, age)) return false;
      const auto chain = course_.chains.find(root);
      return chain && had_finished(*chain);
    });
  });

  std::optional<Note> first;
  {
    const std::lock_guard lock{lock_};
    for (const auto& entry : held_) {
      const FollowedJob::Facts& facts = entry.second.job.facts();
      if (!facts.lineage || !facts.lineage->chain || facts.lineage->may_be_extra ||
          facts.what == Work::timer || !had_finished(*facts.lineage->chain)) {
        continue;
      }
      if (!first || facts.lineage->chain->root < first->origin.root) first = facts.note();
    }
  }
  if (!first) return;
  course_.frame = first->origin.frame;
  diverge("the recording does not know " + describe(*first));
}

}  // namespace mainspring::detail
