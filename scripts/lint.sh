# ./dev lint: clang-format and clang-tidy.

need_tools lint tests
sources() { git ls-files -co --exclude-standard "$@"; }
sources '*.cpp' '*.hpp' | xargs clang-format --dry-run -Werror

# tidy FLAGS...: checks the files that standard input names.
tidy() {
  tr '\n' '\0' | xargs -0 -P "$(getconf _NPROCESSORS_ONLN)" -I{} clang-tidy {} --quiet --config-file=.clang-tidy \
    --header-filter="^$root/(include|src|tests|examples|bench)/" "$@" 2> >(grep -v 'warnings\? generated' >&2)
}

# The three files for macOS are left to zig's warnings: clang 14 cannot read that C++ library.
if [ -d build/windows-deps ]; then
  mingw=$(echo /usr/lib/gcc/x86_64-w64-mingw32/*-posix/include/c++)
  sources '*/windows/*.cpp' | tidy -- --target=x86_64-w64-mingw32 -std=c++20 "-I$root/include" "-I$root/src" \
    "-I$root/tests" -isystem build/windows-deps/include -isystem "$mingw" -isystem "$mingw/x86_64-w64-mingw32" \
    -DSPDLOG_COMPILED_LIB -DSPDLOG_FMT_EXTERNAL
else
  say "Run ./dev test windows first, to have the files for Windows checked too."
fi

benchmarks=OFF
if [ "$deps" = conda ]; then need_peers && benchmarks=ON; fi
configure lint -DMAINSPRING_BENCHMARKS=$benchmarks

# Sources go in batches, as in a build, because parsing the headers is most of the time.
sed -n 's/^ *"file": "\(.*\)".*/\1/p' build/lint/compile_commands.json | grep -v '/docs.cpp$' | sort -u |
  tidy -p build/lint
say "The code is clean."
