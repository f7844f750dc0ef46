#include "replay/format.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <array>
#include <charconv>
#include <utility>

#include "mainspring/events/detail/stored_event.hpp"
#include "mainspring/replay.hpp"
#include "replay/value_json.hpp"

namespace mainspring {
namespace detail {
namespace {

using Written = nlohmann::ordered_json;
using Read = nlohmann::json;  // Its look-ups stay fast however many keys a line has.

constexpr std::string_view format_name = "mainspring-recording";
constexpr Duration::rep latest_time = Duration::rep{1} << 61;  // 73 years, so that sums fit.

void window_fields(auto& state, auto&& visit) {
  visit("width", state.size.width), visit("height", state.size.height);
  visit("framebuffer_width", state.framebuffer.width);
  visit("framebuffer_height", state.framebuffer.height);
  visit("scale", state.scale), visit("focused", state.focused);
  visit("minimized", state.minimized), visit("maximized", state.maximized);
  visit("fullscreen", state.fullscreen);
}

class Writer {
 public:
  void operator()(const char* name, const auto& value) { object_[name] = write(value); }
  static std::string alone(const auto& value) { return write(value).dump(); }
  [[nodiscard]] std::string line() const { return object_.dump(); }

 private:
  template <class T>
  requires std::is_arithmetic_v<T>
  static Written write(T number) { return number; }
  static Written write(NamedEnum auto value) { return write(name_of(value)); }
  static Written write(char32_t code) { return code == 0 ? "" : to_utf8(code); }
  static Written write(const Value& value) { return value_to_json(value); }
  static Written write(Duration time) { return time.count(); }
  static Written write(TimePoint time) { return write(time.time_since_epoch()); }

  // JSON has only UTF-8, and a file's name need not be. Such a one is written as its bytes.
  static Written write(std::string_view text) {
    if (from_utf8(text)) return text;
    return std::vector<unsigned char>(text.begin(), text.end());
  }
  static Written write(const Paths& texts) {
    Written list = Written::array();
    for (const std::string_view text : texts) list.push_back(write(text));
    return list;
  }
  static Written write(Modifiers modifiers) {
    Written list = Written::array();
    Modifiers::fields(modifiers, [&](const char* name, bool held) {
      if (held) list.push_back(name);
    });
    return list;
  }

  Written object_;
};

/// Takes a line's fields by name. One that is absent keeps its default.
class Reader {
 public:
  explicit Reader(std::string_view text) : object_(parse(text)) {}

  template <class T>
  bool operator()(const char* name, T& value) {
    const auto found = object_.find(name);
    if (found == object_.end()) return false;
    field_ = name;
    read(*found, value);
    object_.erase(found);
    return true;
  }

  void require(const char* name, auto& value) {
    if (!(*this)(name, value)) throw BadLine(fmt::format("the field \"{}\" is missing", name));
  }

  void finish() const {
    if (object_.empty()) return;
    throw BadLine(
        fmt::format("there is no field {:?} in such a line", shorten(object_.begin().key())));
  }

  static std::string shorten(std::string_view text) { return std::string{text.substr(0, 60)}; }

 private:
  static Read parse(std::string_view text) {
    std::size_t values = 0;
    const auto limit = [&](int depth, Read::parse_event_t /*event*/, Read& /*parsed*/) {
      if (depth > deepest_nesting) throw BadLine("it is nested deeper than 32 levels");
      if (++values > most_values) throw BadLine("it has more than 200000 values");
      return true;
    };
    // The parser would take a NUL for the end of the line.
    Read object = text.find('\0') == std::string_view::npos ? Read::parse(text, limit, false)
                                                            : Read(Read::value_t::discarded);
    if (object.is_discarded()) throw BrokenJson("it is not valid JSON");
    if (!object.is_object()) throw BadLine("it is not a JSON object");
    return object;
  }

  void expect(bool holds, const Read& json, std::string_view wanted) const {
    if (holds) return;
    throw BadLine(fmt::format("\"{}\" is {}, and must be {}", field_,
                              shorten(json.dump(-1, ' ', true)), wanted));
  }

  [[nodiscard]] std::int64_t whole(const Read& json, std::int64_t low, std::int64_t high) const {
    const bool fits = json.is_number_unsigned()
                          ? json.get<std::uint64_t>() <= static_cast<std::uint64_t>(high)
                          : json.is_number_integer() && json.get<std::int64_t>() >= low;
    if (!fits) expect(false, json, fmt::format("a whole number from {} to {}", low, high));
    return json.get<std::int64_t>();
  }

  template <std::integral T>
  void read(const Read& json, T& value) const {
    std::int64_t low = std::numeric_limits<T>::min();
    auto high = static_cast<std::int64_t>(
        std::min<std::uint64_t>(std::numeric_limits<T>::max(), latest_time));
    if (field_.ends_with("width") || field_.ends_with("height"))
      low = 0, high = largest_window_side;
    if (field_ == "workers") low = 1, high = 256;
    if (field_ == "gamepad") low = 0, high = most_gamepads - 1;
    value = static_cast<T>(whole(json, low, high));
  }
  static void read(const Read& json, Value& value) { value = value_from_json(json); }
  void read(const Read& json, bool& value) const {
    expect(json.is_boolean(), json, "true or false");
    value = json.get<bool>();
  }
  void read(const Read& json, double& value) const {
    auto [low, high] = std::pair{-1e12, 1e12};
    if (field_ == "scale") low = 0.01, high = 100;
    if (field_ == "value") low = -1, high = 1;
    if (!json.is_number() || json.get<double>() < low || json.get<double>() > high) {
      expect(false, json, fmt::format("a number from {} to {}", low, high));
    }
    value = json.get<double>();
  }
  void read(const Read& json, Duration& time) const {
    time = Duration{whole(json, 0, latest_time)};
  }
  void read(const Read& json, TimePoint& time) const {
    time = TimePoint{Duration{whole(json, 0, latest_time)}};
  }
  void read(const Read& json, std::string& text) const {
    if (json.is_array()) {
      for (const Read& byte : json) text += static_cast<char>(whole(byte, 0, 255));
      return;
    }
    expect(json.is_string(), json, "text");
    text = json.get<std::string>();
  }
  void read(const Read& json, std::string_view& text) {
    read(json, text_);
    text = text_;
  }
  void read(const Read& json, Paths& texts) const {
    expect(json.is_array(), json, "a list");
    std::vector<std::string> list;
    for (const Read& item : json) read(item, list.emplace_back());
    texts = list;
  }
  void read(const Read& json, char32_t& code) const {
    const auto codes = json.is_string() ? from_utf8(json.get<std::string>()) : std::nullopt;
    expect(codes && codes->size() <= 1, json, "text of at most one character");
    code = codes.value_or(U"").c_str()[0];
  }
  template <NamedEnum E>
  void read(const Read& json, E& value) const {
    const auto named = json.is_string() ? from_name<E>(json.get<std::string>()) : std::nullopt;
    if (!named)
      expect(false, json, fmt::format("a lower-case name such as \"{}\"", names_of<E>().back()));
    value = named.value_or(E{});
  }
  void read(const Read& json, Modifiers& modifiers) const {
    expect(json.is_array(), json, "a list");
    for (const Read& item : json) {
      bool known = false;
      Modifiers::fields(modifiers, [&](const char* name, bool& held) {
        if (item == name) known = held = true;
      });
      expect(known, json, "a list of names such as \"shift\"");
    }
  }

  Read object_;
  std::string_view field_;
  std::string text_;  // What the event's views point at, until it copies them.
};

template <class... Types>
EventData data_named(std::string_view name, const std::variant<Types...>* /*types*/) {
  EventData data;
  if (((name == Types::name && (data.emplace<Types>(), true)) || ...)) return data;
  throw BadLine(fmt::format("there is no type {:?}", Reader::shorten(name)));
}

Note read_note(Reader& reader, NoteKind kind) {
  Note note{kind};
  reader("what", note.what), reader("id", note.origin.id), reader("root", note.origin.root);
  reader("frame", note.origin.frame), reader("name", note.name), reader("value", note.value);
  reader("failed", note.failed);
  if (kind == NoteKind::run || kind == NoteKind::destroy) {
    if (note.origin.id == 0) throw BadLine("the field \"id\" is missing");
  }
  return note;
}

Event read_stored_event(Reader& reader, const std::string& name) {
  Value value;
  reader.require("value", value);
  try {
    if (const StoredEvent* const type = StoredEvent::named(name)) return type->load(value);
  } catch (const Error& misfit) {
    throw BadLine(fmt::format("for the event {:?}, {}", Reader::shorten(name), misfit.what()));
  }
  throw BadLine(
      fmt::format("this program posts no event that is recorded_as {:?}", Reader::shorten(name)));
}

/// A line that is put together on the stack. It has room for all fields but a name and a value.
class QuickLine {
 public:
  QuickLine& operator<<(std::string_view text) noexcept {
    end_ += text.copy(end_, static_cast<std::size_t>(text_.data() + text_.size() - end_));
    return *this;
  }
  QuickLine& operator<<(std::integral auto number) noexcept {
    end_ = std::to_chars(end_, text_.data() + text_.size(), number).ptr;
    return *this;
  }
  void unless_zero(std::string_view key, std::integral auto number) noexcept {
    if (number != 0) *this << key << number;
  }
  void move_to(std::string& text) {
    text.append(text_.data(),
                static_cast<std::size_t>(std::exchange(end_, text_.data()) - text_.data()));
  }

 private:
  std::array<char, 256> text_{};
  char* end_ = text_.data();
};

Line read_line(Reader& reader, std::string_view type, TimePoint stamp) {
  if (type == "frame") {
    FrameLine frame{};
    reader.require("time_ns", frame.now);
    reader.require("elapsed_ns", frame.time);
    reader("lead_ns", frame.lead);
    reader("period_ns", frame.period);
    reader("covered", frame.covered);
    return frame;
  }
  if (const auto kind = from_name<NoteKind>(type)) return read_note(reader, *kind);
  WindowId window = 1;
  const bool has_window = reader("window", window);
  if (type == "late_pointer") {
    LatePointerLine line{.window = window, .motion = {}};
    reader.require("frame", line.frame);
    reader("dx", line.motion.x), reader("dy", line.motion.y);
    return line;
  }
  if (type == "window") {
    WindowLine line{window, {}};
    window_fields(line.state, reader);
    if (Position position; reader("x", position.x)) {
      reader.require("y", position.y);
      line.state.position = position;
    }
    return line;
  }
  EventData data = data_named(type, static_cast<const EventData*>(nullptr));
  reader("time_ns", stamp);
  std::visit([&]<class T>(T& what) { T::fields(what, reader); }, data);
  Event event{data, window, stamp};
  if (std::string name; type == CustomEvent::name && reader("name", name)) {
    event = read_stored_event(reader, name);
    event.time = stamp;
  }
  if (!has_window && event.in(Category::gamepad)) event.window = no_window;
  return event;
}

}  // namespace

std::string encode(const HeaderLine& line) {
  Writer write;
  write("format", format_name);
  write("version", line.version);
  write("start_ns", line.start);
  if (line.workers != 0) write("workers", line.workers);
  return write.line();
}

std::string encode(const WindowLine& line) {
  Writer write;
  write("type", std::string_view{"window"});
  write("window", line.window);
  window_fields(line.state, write);
  if (const auto& position = line.state.position) write("x", position->x), write("y", position->y);
  return write.line();
}

void append(std::string& text, const FrameLine& frame) {
  QuickLine line;
  line << R"({"type":"frame","time_ns":)" << frame.now.time_since_epoch().count()
       << R"(,"elapsed_ns":)" << frame.time.count();
  line.unless_zero(R"(,"lead_ns":)", frame.lead.count());
  line.unless_zero(R"(,"period_ns":)", frame.period.count());
  (line << (frame.covered ? ",\"covered\":true}\n" : "}\n")).move_to(text);
}

void append(std::string& text, const Note& note) {
  QuickLine line;
  line << R"({"type":")" << name_of(note.kind) << "\"";
  if (note.what != Work::task) line << R"(,"what":")" << name_of(note.what) << "\"";
  line.unless_zero(R"(,"id":)", note.origin.id);
  line.unless_zero(R"(,"root":)", note.origin.root);
  line.unless_zero(R"(,"frame":)", note.origin.frame);
  if (note.failed) line << R"(,"failed":true)";

  std::string rest;
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  if (note.name.size() > 64 || !std::all_of(note.name.begin(), note.name.end(), is_plain)) {
    rest = R"(,"name":)" + Writer::alone(std::string_view{note.name});
  } else if (!note.name.empty()) {
    line << R"(,"name":")" << note.name << "\"";
  }
  if (note.value.data.index() != 0) rest.append(R"(,"value":)").append(Writer::alone(note.value));
  if (rest.size() + 256 > longest_line) throw BadLine("A value is larger than 32 MB");
  if (!rest.empty()) line.move_to(text), text += rest;
  (line << "}\n").move_to(text);
}

std::string encode(const LatePointerLine& line) {
  Writer write;
  write("type", std::string_view{"late_pointer"});
  write("frame", line.frame);
  write("window", line.window);
  write("dx", line.motion.x), write("dy", line.motion.y);
  return write.line();
}

HeaderLine decode_header(std::string_view text) {
  std::optional<Reader> reader;
  std::string format;
  try {
    reader.emplace(text)("format", format);
  } catch (const BadLine&) {
    format.clear();
  }
  if (!reader || format != format_name) throw BadLine("this is not a Mainspring recording");
  int version = 0;
  reader->require("version", version);
  if (version < 1 || version > format_version) {
    throw BadLine(
        fmt::format("it has format version {}, and this Mainspring reads versions 1 to {}{}",
                    version, format_version, version > format_version ? ". Upgrade" : ""));
  }
  HeaderLine header{{}, version};
  (*reader)("start_ns", header.start);
  if (version > 1) (*reader)("workers", header.workers);
  reader->finish();
  return header;
}

Line decode_line(std::string_view text, TimePoint stamp) {
  Reader reader{text};
  std::string type;
  reader.require("type", type);
  Line line = read_line(reader, type, stamp);
  reader.finish();
  return line;
}

}  // namespace detail

std::string to_json(const Event& event) {
  detail::Writer write;
  write("type", event.name());
  write("time_ns", event.time);
  write("window", event.window);
  std::visit([&]<class T>(const T& what) { T::fields(what, write); }, event.data);
  if (const detail::StoredEvent* const stored = detail::StoredEvent::of(event)) {
    write("name", stored->name);
    write("value", stored->save(event));
  }
  return write.line();
}

}  // namespace mainspring
