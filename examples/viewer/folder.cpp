#include "folder.hpp"

#include <algorithm>
#include <cctype>

#include "decode.hpp"

namespace ms = mainspring;
namespace fs = std::filesystem;

namespace {

constexpr std::size_t kept_around_view = 150;

bool is_image(const fs::directory_entry& entry) {
  std::string type = entry.path().extension().string();
  for (char& letter : type)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  std::error_code unreadable;
  return (type == ".png" || type == ".jpg" || type == ".jpeg") && entry.is_regular_file(unreadable);
}

}  // namespace

Folder::Folder(ms::ImGuiOverlay& imgui, fs::path path) : imgui_(imgui) {
  spawn(list(std::move(path)));
}

ms::Task<> Folder::list(fs::path path) {
  co_await ms::global_queue(ms::Priority::blocking);
  std::error_code error;
  if (fs::is_regular_file(path, error)) path = fs::absolute(path, error).parent_path();
  std::vector<Item> found;
  for (fs::directory_iterator at{path, error}, end; at != end && !scope().stopped();
       at.increment(error)) {
    if (is_image(*at)) found.push_back({at->path()});
  }
  std::sort(found.begin(), found.end(),
            [](const Item& a, const Item& b) { return a.path < b.path; });

  co_await frame_queue();
  items_ = std::move(found);
  status_ = error ? "Cannot open this folder: " + error.message()
                  : "There are no PNG or JPEG files here.";
  start_loaders();
}

void Folder::look_at(std::size_t first, std::size_t end) {
  if (first == first_ && end == end_) return;
  const std::size_t old_first = std::exchange(first_, first);
  const std::size_t old_end = std::min(std::exchange(end_, end) + kept_around_view, items_.size());
  for (std::size_t index = old_first - std::min(old_first, kept_around_view); index < old_end;
       ++index) {
    if (!is_near(index)) items_[index].thumbnail = {};
  }
  start_loaders();
}

bool Folder::is_near(std::size_t index) const {
  return index + kept_around_view >= first_ && index < end_ + kept_around_view;
}

void Folder::start_loaders() {
  for (; loaders_ < ms::worker_count(); ++loaders_) spawn(load());
}

Folder::Item* Folder::next_to_load() {
  for (std::size_t index = first_; index < items_.size() && is_near(index); ++index) {
    Item& item = items_[index];
    if (!item.loading && !item.thumbnail && item.error.empty()) return &item;
  }
  while (sweep_ < items_.size() && (items_[sweep_].examined || items_[sweep_].loading)) ++sweep_;
  return sweep_ < items_.size() ? &items_[sweep_] : nullptr;
}

ms::Task<> Folder::load() {
  while (Item* const item = next_to_load()) {
    item->loading = true;
    co_await ms::global_queue(ms::Priority::background);
    ms::Picture picture;
    std::string error;
    try {
      picture = decode(item->path, thumbnail_side, scope().stop_token());
    } catch (const std::exception& fault) {
      error = fault.what();
    }

    co_await frame_queue();
    item->loading = false;
    item->error = std::move(error);
    if (!std::exchange(item->examined, true)) ++examined_;
    if (item->error.empty() && is_near(static_cast<std::size_t>(item - items_.data()))) {
      item->thumbnail = imgui_.upload(std::move(picture));
    }
  }
  --loaders_;
}
