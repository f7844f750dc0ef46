// stress headless|busy|offscreen|display FIRST_SEED COUNT: runs seeded random programs.
// `busy` is `headless` beside a thread that spins. Run it on a single core.

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <mainspring/dispatch.hpp>

#include "support/random_program.hpp"

int main(int argc, char** argv) {
  using namespace std::chrono_literals;
  if (argc != 4)
    return fmt::print(stderr, "usage: stress headless|busy|offscreen|display FIRST_SEED COUNT\n"),
           2;
  const std::string_view kind = argv[1];
  const auto first = static_cast<unsigned>(std::strtoul(argv[2], nullptr, 10));
  const auto count = static_cast<unsigned>(std::strtoul(argv[3], nullptr, 10));

  std::atomic<unsigned> seed = first;
  const mainspring::Scope watch;
  watch.every(mainspring::global_queue(mainspring::Priority::blocking), 30s,
              [&, seen = ~0U]() mutable {
                if (std::exchange(seen, seed) != seed) return;
                fmt::print(stderr, "Seed {} hangs.\n", seen);
                std::abort();
              });
  for (; seed < first + count; ++seed) {
    const std::string broken =
        run_random_program(seed, {.headless = kind != "display",
                                  .gl = kind == "offscreen" || kind == "display",
                                  .busy = kind == "busy"});
    if (!broken.empty()) return fmt::print(stderr, "Seed {}: {}\n", seed.load(), broken), 1;
  }
  fmt::print("{} {} runs ended in good order.\n", count, kind);
}
