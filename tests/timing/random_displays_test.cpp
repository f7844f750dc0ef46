#include "timing/random_displays.hpp"

#include "support/support.hpp"

namespace {

TEST(RandomDisplays, NoneIsWorseThanUnderTheUsualLoop) {
  for (unsigned seed = 1; seed <= RANDOM_DISPLAYS; ++seed)
    EXPECT_EQ(fault_on_random_display(seed), "");
}

}  // namespace
