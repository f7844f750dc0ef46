#include <mainspring/core/utf8.hpp>

#include "support/support.hpp"

namespace {

TEST(Log, LineHasLevelSourceAndThreadName) {
  const LogCapture log;
  std::thread{[] {
    ms::set_thread_name("loader");
    ms::log::warn("{} left", 3);
  }}.join();
  ms::log::library(ms::log::Level::error, "ours");
  EXPECT_TRUE(contains(log.text(), "warning app [loader] 3 left"));
  EXPECT_TRUE(contains(log.text(), "error mainspring [main] ours"));
}

TEST(Log, EachLogHasItsOwnLevelAndTraceIsOffByDefault) {
  const LogCapture log;
  ms::log::trace("typed");
  ms::log::debug("typed");
  EXPECT_EQ(log.text(), "");
  ms::log::app.set_level(ms::log::Level::trace);
  ms::log::trace("seen");
  ms::log::library(ms::log::Level::trace, "unseen");
  ms::log::app.set_level(ms::log::Level::info);
  EXPECT_TRUE(contains(log.text(), "seen"));
  EXPECT_FALSE(contains(log.text(), "unseen"));
}

TEST(Log, BracesAndPercentSignsInArgumentsStayText) {
  const LogCapture log;
  ms::log::info("{}", "{0} {:x} %v %N");
  EXPECT_TRUE(contains(log.text(), "] {0} {:x} %v %N"));
}

TEST(Log, AListenerOutlastsAChangeOfSinks) {
  Journal seen;
  {
    const ms::log::Listener listener{
        [&](ms::log::Level, std::string_view line) { seen.add(std::string{line.substr(13)}); }};
    const LogCapture log;
    ms::log::info("heard");
  }
  const LogCapture log;
  ms::log::info("unheard");
  EXPECT_EQ(seen.text(), "info app [main] heard");
}

TEST(Log, RefusesANullSink) {
  EXPECT_TRUE(contains(message_of([] { ms::log::set_sinks({nullptr}); }), "null sink"));
}

TEST(Utf8, EveryScalarValueSurvivesTheRoundTrip) {
  for (char32_t code = 0; code <= 0x10FFFF; code += code < 0x11000 ? 1 : 255) {
    const char32_t expected = code >= 0xD800 && code <= 0xDFFF ? U'\uFFFD' : code;
    ASSERT_TRUE(ms::from_utf8(ms::to_utf8(code)) == std::u32string(1, expected)) << int(code);
  }
  EXPECT_EQ(ms::to_utf8(U'\u20AC'), "\xE2\x82\xAC");
}

TEST(Utf8, RefusesWhatIsNotUtf8) {
  for (const char* bad :
       {"\x80", "\xC0\x80", "\xE2\x82", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF", "a\xE9z"}) {
    EXPECT_FALSE(ms::from_utf8(bad)) << testing::PrintToString(bad);
  }
}

TEST(Time, ADeadlineNeverOverflows) {
  EXPECT_EQ(ms::deadline_after(ms::Clock::now(), ms::Duration::max()), ms::never);
  EXPECT_EQ(ms::deadline_after(ms::TimePoint{5s}, 2s), ms::TimePoint{7s});
}

TEST(Trace, KeepsZonesOnlyWhileCapturingAndInBoundedMemory) {
  { const ms::trace::Zone before{"before"}; }
  const ms::trace::Capture capture;
  EXPECT_THROW(ms::trace::Capture{}, ms::UsageError);
  std::thread{[] {
    ms::set_thread_name("lane");
    for (int i = 0; i < 200'000; ++i) const ms::trace::Zone zone{"zone"};
  }}.join();

  std::uint64_t kept = 0;
  const std::uint64_t dropped = capture.collect([&](const ms::trace::Entry& entry) {
    EXPECT_NE(entry.name, "before");
    if (entry.thread_name == "lane" && entry.name == "zone" && entry.begin <= entry.end) ++kept;
  });
  EXPECT_GT(kept, 50'000U);
  EXPECT_GT(dropped, 0U);
  EXPECT_EQ(kept + dropped, 200'000U);
}

}  // namespace
