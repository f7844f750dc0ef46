#include "dispatch/followed_job.hpp"

#include "dispatch/ledger.hpp"
#include "dispatch/scope_state.hpp"

namespace mainspring::detail {

bool FollowedJob::Facts::is_cancelled() const noexcept {
  return scope != nullptr && scope->cancels(parting);
}

Note FollowedJob::Facts::note() const {
  return {NoteKind::run, what, lineage ? lineage->origin() : Origin{}, from};
}

FollowedJob::FollowedJob(JobRef job)
    : box_(::new (::operator new (sizeof(Box) + job.type->size, std::align_val_t{job_alignment}))
               Box{job.type, job.closure}) {}

FollowedJob::FollowedJob(FollowedJob&& other) noexcept : box_(std::exchange(other.box_, nullptr)) {
  if (box_ == nullptr || box_->source == nullptr) return;
  box_->type->move(std::exchange(box_->source, nullptr), box_->closure());
  box_->is_full = true;
}

FollowedJob::~FollowedJob() {
  if (box_ == nullptr) return;
  if (box_->is_full) box_->type->destroy(box_->closure());
  box_->~Box();
  ::operator delete (box_, std::align_val_t{job_alignment});
}

void FollowedJob::operator()() {
  Facts& job = facts();
  Lineage* lineage = job.lineage ? &*job.lineage : nullptr;
  if (job.on_frame_queue && Ledger::is_on() && !job.is_cancelled()) {
    Ledger::instance().write(job.note());
    lineage = &Lineage::of_frame();
  } else if (lineage != nullptr) {
    lineage->may_be_extra = lineage->may_be_extra || job.on_frame_queue;
    lineage->progress = job.progress ? &*job.progress : nullptr;
    if (job.progress && !Ledger::is_replaying()) job.progress->begin();
  }
  const Lineage::Scope running{lineage};
  box_->is_full = false;
  box_->type->run(box_->closure());
}

}  // namespace mainspring::detail
