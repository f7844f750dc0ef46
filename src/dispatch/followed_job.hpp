#pragma once

#include <optional>
#include <string>

#include "dispatch/job_list.hpp"
#include "dispatch/lineage.hpp"

namespace mainspring::detail {

class ScopeState;

/// A job of a run that is recorded or replayed, with its lineage. It takes the closure from its
/// owner only when it is first moved, so a queue that refuses it leaves that closure alone.
class FollowedJob {
 public:
  struct Facts {
    std::optional<Lineage> lineage;  ///< The library's own jobs have none.
    Work what = Work::task;
    bool on_frame_queue = false;
    std::string from;  ///< The queue or the thread that posted it to the frame queue.
    ScopeState* scope = nullptr;
    bool parting = false;
    std::optional<Progress> progress;

    /// Whether its scope has stopped, so that it will do nothing but unwind.
    [[nodiscard]] bool is_cancelled() const noexcept;
    [[nodiscard]] Note note() const;
  };

  explicit FollowedJob(JobRef job);
  FollowedJob(FollowedJob&& other) noexcept;
  FollowedJob& operator=(FollowedJob&&) = delete;
  ~FollowedJob();

  [[nodiscard]] Facts& facts() const noexcept { return box_->facts; }
  [[nodiscard]] JobRef ref() noexcept { return {&job_type<FollowedJob>, this}; }
  template <class F>
  [[nodiscard]] F* closure_if() const noexcept {
    return box_->type == &job_type<F> && box_->is_full ? static_cast<F*>(box_->closure()) : nullptr;
  }

  void operator()();

 private:
  /// The closure follows it in memory.
  struct alignas(job_alignment) Box {
    [[nodiscard]] void* closure() noexcept { return this + 1; }

    const JobType* type;
    void* source;
    bool is_full = false;
    Facts facts{};
  };

  Box* box_;
};

}  // namespace mainspring::detail
