// The public headers must compile after windows.h. This defines its troublesome macros on any
// system, after the headers of others, which look after themselves.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <bitset>
#include <chrono>
#include <coroutine>
#include <filesystem>
#include <functional>
#include <list>
#include <mutex>
#include <span>
#include <stop_token>
#include <variant>

#ifndef ERROR
#define min(a, b) macro_min
#define max(a, b) macro_max
#define near
#define far
#define small char
#define interface struct
#define pascal
#define ERROR 0
#define DELETE 0
#define IN
#define OUT
#endif

#include <mainspring/flags.hpp>
#include <mainspring/gcd.hpp>
#include <mainspring/mainspring.hpp>
#include <mainspring/replay.hpp>
#include <mainspring/testing.hpp>

static_assert(mainspring::never > mainspring::TimePoint{});
