#include "timing/random_displays.hpp"

#include "support/support.hpp"

namespace {

// Two of the first 10,000 displays are known to be past a limit. docs/pacing.md says why.
TEST(RandomDisplays, AtMostOneIn5000IsPastALimit) {
  std::vector<std::string> faults;
  for (unsigned seed = 1; seed <= RANDOM_DISPLAYS; ++seed) {
    if (std::string fault = fault_on_random_display(seed); !fault.empty())
      faults.push_back(std::move(fault));
  }
  EXPECT_LE(faults.size(), RANDOM_DISPLAYS / 5000U) << testing::PrintToString(faults);
}

}  // namespace
