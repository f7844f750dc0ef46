# ./dev test macos: compiles the library's sources for aarch64-macos with zig. It links and runs nothing.

[ "$deps" = conda ] || fail "zig comes from conda-forge. Put micromamba on PATH."
need_environment environment.yml "$root/build/deps"
need_environment scripts/zig.yml "$root/build/zig"

out=$root/build/macos
rm -rf "$out"
mkdir -p "$out/include"
for part in CLI GLFW fmt nlohmann spdlog $(cd build/deps/include && echo im*.h png*.h); do
  ln -s "$root/build/deps/include/$part" "$out/include/$part"
done

# zig lacks this header of macOS 14.4, so its three calls are declared as Apple documents them.
mkdir "$out/include/os"
cat >"$out/include/os/os_sync_wait_on_address.h" <<'END'
#include <os/clock.h>
#include <stddef.h>
enum WaitFlags : uint32_t { OS_SYNC_WAIT_ON_ADDRESS_NONE };
enum WakeFlags : uint32_t { OS_SYNC_WAKE_BY_ADDRESS_NONE };
int os_sync_wait_on_address(void*, uint64_t, size_t, WaitFlags);
int os_sync_wait_on_address_with_timeout(void*, uint64_t, size_t, WaitFlags, os_clockid_t, uint64_t);
int os_sync_wake_by_address_any(void*, size_t, WakeFlags);
END

# Nor has it any framework.
mkdir "$out/include/CoreVideo"
cat >"$out/include/CoreVideo/CVDisplayLink.h" <<'END'
#include <stdint.h>
using CGDirectDisplayID = uint32_t;
using CVReturn = int32_t;
using CVOptionFlags = uint64_t;
using CVDisplayLinkRef = struct OpaqueLink*;
enum : CVReturn { kCVReturnSuccess };
struct CVTimeStamp { int32_t videoTimeScale; uint64_t hostTime; int64_t videoRefreshPeriod; };
CVReturn CVDisplayLinkCreateWithCGDisplay(CGDirectDisplayID, CVDisplayLinkRef*);
CVReturn CVDisplayLinkSetOutputCallback(CVDisplayLinkRef,
  CVReturn (*)(CVDisplayLinkRef, const CVTimeStamp*, const CVTimeStamp*, CVOptionFlags, CVOptionFlags*, void*), void*);
CVReturn CVDisplayLinkStart(CVDisplayLinkRef);
CVReturn CVDisplayLinkStop(CVDisplayLinkRef);
unsigned char CVDisplayLinkIsRunning(CVDisplayLinkRef);
void CVDisplayLinkRelease(CVDisplayLinkRef);
END

# One batch for each module, as in a usual build.
for module in src/*/; do
  find "$module" -name '*.cpp' | grep -vE '/(linux|windows)/|offscreen_egl' | sort |
    sed "s|.*|#include \"$root/&\"|" >"$out/$(basename "$module").cpp"
done
export ZIG_GLOBAL_CACHE_DIR=$out/cache ZIG_LOCAL_CACHE_DIR=$out/cache PATH=$root/build/zig/bin:$PATH
printf '%s\0' "$out"/*.cpp | xargs -0 -P 2 -I{} zig c++ -target aarch64-macos.14.4 -std=c++20 -O0 -c {} -o {}.o \
  -Wall -Wextra -Wconversion -Wshadow -Werror -Wno-nullability-completeness -Iinclude -Isrc \
  -isystem "$out/include" -DSPDLOG_COMPILED_LIB -DSPDLOG_FMT_EXTERNAL
say "$(cat "$out"/*.cpp | wc -l) sources compile for macOS."
