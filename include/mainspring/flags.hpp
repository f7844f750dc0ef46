#pragma once

// `mainspring::flags`: the command line that the examples share, for any program that wants it.

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "mainspring/app/run.hpp"

namespace mainspring {

/// The standard flags, such as `--threads` and `--record`, and any that the program adds.
///
///     std::unique_ptr<ms::Application> ms::create_application(ms::Arguments arguments) {
///       return ms::Flags{"A game."}.create<Game>(arguments);
///     }
class Flags {
 public:
  explicit Flags(const std::string& description);
  Flags(const Flags&) = delete;
  Flags& operator=(const Flags&) = delete;
  ~Flags();

  /// Each writes to `value` when the flags are parsed. A name with no dashes is a positional one.
  Flags& add(const std::string& name, bool& value, const std::string& help);
  Flags& add(const std::string& name, int& value, int least, int most, const std::string& help);
  Flags& add(const std::string& name, std::filesystem::path& value, const std::string& help);

  /// Gives what a `Launch` needs. `--help` prints and throws `Exit{0}`. A bad flag or value gets
  /// one line on standard error, and `Exit{2}`.
  [[nodiscard]] std::function<void(Options&)> parse(Arguments arguments);

  /// Parses, and then constructs an `App` under those flags. It reads `args` after the parse, so
  /// they may be the variables of `add`.
  template <std::derived_from<Application> App, class... Args>
  [[nodiscard]] std::unique_ptr<App> create(Arguments arguments, Args&&... args) {
    const Launch launch{parse(arguments)};
    return std::make_unique<App>(std::forward<Args>(args)...);
  }

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace mainspring
