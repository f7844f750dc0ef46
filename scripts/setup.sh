# What ./dev installs, and how it calls CMake. It keeps to bash 3.2, which is what macOS ships.

root=$PWD

say() { echo "dev: $*" >&2; }
fail() { say "$@" && exit 2; }
has() { command -v "$1" >/dev/null 2>&1; }

is_macos() { [ "$(uname)" = Darwin ]; }
has_display() { is_macos || [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

debian_packages() {
  case "$1" in
    build) echo g++ cmake ninja-build pkg-config libx11-dev libgl1-mesa-dri libglx-mesa0 libegl-mesa0 ;;
    libraries) echo libglfw3-dev libspdlog-dev libfmt-dev libegl-dev libgl-dev libopengl-dev libepoxy-dev \
      libpng-dev nlohmann-json3-dev libcli11-dev libjpeg-dev libvulkan-dev libgtest-dev ;;
    tests) echo xvfb xauth openbox xdotool wmctrl xclip x11-utils x11-xkb-utils libx11-data libxtst-dev \
      sway grim wl-clipboard libxkbcommon-dev mesa-vulkan-drivers vulkan-validationlayers procps git ;;
    compositors) echo weston mutter kwin-wayland xwayland wayland-utils dbus-daemon ;;
    benchmarks) echo libdbus-1-dev ;;
    windows) echo wine wine64 g++-mingw-w64-x86-64-posix libz-mingw-w64-dev googletest meson \
      libcli11-dev nlohmann-json3-dev ;;
    clang) echo clang libclang-rt-dev ;;
    lint) echo clang clang-format clang-tidy ;;
  esac
}

homebrew_packages() {
  case "$1" in
    build) echo cmake ninja pkgconf ;;
    libraries) echo glfw spdlog fmt libepoxy libpng nlohmann-json cli11 jpeg-turbo googletest ;;
  esac
}

need_from_homebrew() {
  local group package missing=""
  has brew || fail "Install Homebrew, from https://brew.sh, and then try again."
  for package in $(for group in "$@"; do homebrew_packages "$group"; done); do
    brew list --versions "$package" >/dev/null || missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  say "Installing with Homebrew:$missing"
  brew install $missing >&2
}

# need_tools GROUP...: installs the system's packages of those groups.
need_tools() {
  local group package missing=""
  if is_macos; then
    need_from_homebrew "$@"
    return
  elif ! has apt-get; then
    say "This system has no apt. If the build fails, install what Debian calls:" \
      $(for group in "$@"; do debian_packages "$group"; done)
    return
  fi
  for package in $(for group in "$@"; do debian_packages "$group"; done); do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  [ "$(id -u)" = 0 ] || has sudo || fail "Install these as root, then try again:$missing"
  say "Installing with apt:$missing"
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
}

conda=""
for candidate in conda mamba micromamba; do
  if has "$candidate" && ! is_macos; then conda=$candidate; fi
done
deps=${MAINSPRING_DEPS:-$([ -n "$conda" ] && echo conda || echo system)}
case "$deps" in
  system) ;;
  conda) [ -n "$conda" ] || fail "MAINSPRING_DEPS=conda needs Linux, and micromamba, mamba or conda on PATH." ;;
  *) fail "MAINSPRING_DEPS is \"$deps\". Use conda or system." ;;
esac

# need_environment FILE FOLDER: makes the folder a conda environment of that file, if it is not.
need_environment() {
  if cmp -s "$1" "$2/environment.yml"; then return; fi
  say "Installing $1 from conda-forge into ${2#"$root"/}"
  rm -rf "$2"
  "$conda" env create -q -y -p "$2" -f "$1" >&2
  cp "$1" "$2/environment.yml"
}

need_peers() {
  [ "$deps" = conda ] || fail "The peers come from conda-forge. Put micromamba on PATH."
  need_tools tests benchmarks
  need_environment bench/environment.yml "$root/build/peers"
}

folder_of() {
  case "$1" in
    release) echo build ;;
    package) echo build/package-work ;;
    *) echo "build/$1" ;;
  esac
}

# configure PRESET [CMAKE FLAGS]
configure() {
  local preset=$1 folder
  folder=$(folder_of "$1")
  shift
  if [ "$deps" = conda ]; then
    need_tools build
    need_environment environment.yml "$root/build/deps"
    # The system's compiler must link the newer libstdc++ that these libraries were built with.
    set -- "$@" "-DCMAKE_PREFIX_PATH=$root/build/deps" "-DMAINSPRING_PEERS=$root/build/peers" \
      "-DCMAKE_BUILD_RPATH=$root/build/deps/lib" "-DCMAKE_EXE_LINKER_FLAGS=-L\"$root/build/deps/lib\""
  else
    need_tools build libraries
  fi
  # A cache holds the paths of the libraries that it found first.
  [ "$(cat "$folder/deps.txt" 2>/dev/null)" = "$deps" ] || rm -f "$folder/CMakeCache.txt"
  cmake --preset "$preset" --log-level=WARNING --no-warn-unused-cli "$@" >/dev/null
  echo "$deps" >"$folder/deps.txt"
}

# build PRESET [FLAGS]
build() {
  local folder
  folder=$(folder_of "$1")
  shift
  cmake --build "$folder" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}" "$@"
}
