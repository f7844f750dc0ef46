# ./dev stress [short]: seeded random programs, their replays, and then Snow for half an hour.

need_tools tests
configure release -DMAINSPRING_TESTS=ON -DMAINSPRING_BENCHMARKS=OFF
build release

divisor=1 seconds=1800
[ "${1:-}" != short ] || divisor=50 seconds=30
displays=x11
[ "$deps" = system ] || displays="x11 wayland"

build/tests/stress headless 0 $((100000 / divisor))
taskset -c 0 build/tests/stress headless 100000 $((10000 / divisor))
taskset -c 0 build/tests/stress busy 110000 $((1000 / divisor))
build/tests/stress offscreen 200000 $((1000 / divisor))
recordings=build/random-recordings
build/tests/random_replays record 2 0 $((10000 / divisor)) $recordings
build/tests/random_replays replay 5 0 $((10000 / divisor)) $recordings
rm -r $recordings
for display in $displays; do
  tests/rig/with-display "$display" build/tests/stress display 300000 $((500 / divisor))
  TEST_WINDOWS=$((1000 / divisor)) tests/rig/with-display "$display" \
    build/tests/display_tests --gtest_brief=1 --gtest_filter='*WindowsOpenAndClose*'
done
tests/rig/with-display x11 tests/soak build/bin/snow "$seconds"
