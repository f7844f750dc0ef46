#pragma once

// The queues alone, for `mainspring::dispatch`. They need no window system.

#include "mainspring/core/error.hpp"
#include "mainspring/core/log.hpp"
#include "mainspring/core/thread.hpp"
#include "mainspring/core/time.hpp"
#include "mainspring/core/trace.hpp"
#include "mainspring/dispatch/awaitables.hpp"
#include "mainspring/dispatch/group.hpp"
#include "mainspring/dispatch/manual_clock.hpp"
#include "mainspring/dispatch/parallel.hpp"
#include "mainspring/dispatch/pinned_queue.hpp"
#include "mainspring/dispatch/queue.hpp"
#include "mainspring/dispatch/recorded.hpp"
#include "mainspring/dispatch/scope.hpp"
#include "mainspring/dispatch/task.hpp"
