#pragma once

// All of `mainspring::mainspring`. The optional parts have headers of their own beside this one,
// and a toolkit's backend needs mainspring/platform/backend.hpp.

#include "mainspring/app/application.hpp"
#include "mainspring/app/frame_tap.hpp"
#include "mainspring/app/latest.hpp"
#include "mainspring/app/run.hpp"
#include "mainspring/app/snapshots.hpp"
#include "mainspring/dispatch.hpp"
#include "mainspring/events/mailbox.hpp"
#include "mainspring/platform/quit_signals.hpp"
#include "mainspring/timing/frame_limiter.hpp"
