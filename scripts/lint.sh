# ./dev lint: clang-format and clang-tidy, on all the code that this system can compile.

need_tools lint tests
git ls-files -coz --exclude-standard '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run -Werror

benchmarks=OFF
if [ "$deps" = conda ]; then need_peers && benchmarks=ON; fi
configure lint -DMAINSPRING_BENCHMARKS=$benchmarks

# Sources go in batches, as in a build, because parsing the headers is most of the time.
sed -n 's/^ *"file": "\(.*\)".*/\1/p' build/lint/compile_commands.json | grep -v '/docs.cpp$' | sort -u |
  tr '\n' '\0' | xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" \
  clang-tidy -p build/lint --quiet --config-file=.clang-tidy --header-filter="^$root/(include|src|tests|examples|bench)/" \
  2> >(grep -v 'warnings\? generated' >&2)
say "The code is clean."
