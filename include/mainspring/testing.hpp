#pragma once

// For a program's own tests. It is part of `mainspring::mainspring`.

#include "mainspring/app/driver.hpp"
#include "mainspring/dispatch/manual_clock.hpp"
