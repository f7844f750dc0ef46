# ./dev test windows: cross-builds with MinGW, and runs the tests and Snow under Wine.

# Debian has no Windows builds of the libraries, so they are built from its source packages.
build_windows_libraries() {
  local prefix=$root/build/windows-deps work=$root/build/windows-deps/work
  cmp -s scripts/windows.sh "$prefix/built-by" && return
  say "Building GLFW, fmt, spdlog, libpng, libepoxy and GoogleTest for Windows"
  rm -rf "$prefix"
  mkdir -p "$work/lists/partial" "$work/sources.d" "$prefix/include" "$prefix/share/cmake"

  # A private list of source repositories, made from the system's own.
  cat /etc/apt/sources.list /etc/apt/sources.list.d/*.list 2>/dev/null |
    sed -n 's/^deb /deb-src /p' >"$work/sources.list"
  for file in /etc/apt/sources.list.d/*.sources; do
    [ ! -e "$file" ] || sed 's/^Types:.*/Types: deb-src/' "$file" >"$work/sources.d/${file##*/}"
  done
  private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts="$work/sources.d" \
      -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)" "$@"
  }
  private_apt update || say "Some repositories have no sources. Debian's own must."
  for package in glfw3 fmtlib spdlog libpng1.6 libepoxy; do
    mkdir "$work/$package"
    (cd "$work/$package" && private_apt source --tar-only "$package" >/dev/null &&
      tar -xf ./*.orig.tar.?z --strip-components=1)
  done

  cross_build() {
    local source=$1
    shift
    cmake -S "$source" -B "$work/build" --fresh -G Ninja --toolchain "$root/cmake/mingw.cmake" \
      -Wno-deprecated -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_INSTALL_PREFIX="$prefix" "$@" >/dev/null
    cmake --build "$work/build" --target install >/dev/null
  }
  cross_build "$work/glfw3" -DGLFW_BUILD_EXAMPLES=OFF -DGLFW_BUILD_TESTS=OFF -DGLFW_BUILD_DOCS=OFF
  cross_build "$work/fmtlib" -DFMT_TEST=OFF -DFMT_DOC=OFF
  cross_build "$work/spdlog" -DSPDLOG_FMT_EXTERNAL=ON -DSPDLOG_BUILD_EXAMPLE=OFF
  cross_build "$work/libpng1.6" -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF
  cross_build /usr/src/googletest -DBUILD_GMOCK=OFF

  cat >"$work/cross.ini" <<'END'
[binaries]
c = 'x86_64-w64-mingw32-gcc-posix'
ar = 'x86_64-w64-mingw32-ar'
[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
END
  meson setup "$work/epoxy" "$work/libepoxy" --cross-file "$work/cross.ini" --prefix "$prefix" \
    --libdir lib --default-library static --buildtype plain -Dtests=false >/dev/null
  meson install -C "$work/epoxy" >/dev/null

  # These two are only headers, so the system's copies serve.
  cp -r /usr/include/CLI /usr/include/nlohmann "$prefix/include"
  cp -r /usr/share/cmake/CLI11 /usr/share/cmake/nlohmann_json "$prefix/share/cmake"
  rm -rf "$work"
  cp scripts/windows.sh "$prefix/built-by"
}

run_under_wine() {
  export WINEPREFIX=$root/build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
  # Only a window that the X window manager leaves alone enters Wine's own modal loops.
  tests/rig/with-display x11 bash -ec '
    trap "wineserver -k; wineserver -w" EXIT
    wine reg add "HKCU\\Software\\Wine\\X11 Driver" /v Managed /d N /f >/dev/null 2>&1
    wineserver -w && wineserver -p && wineboot >/dev/null 2>&1
    ctest --test-dir build/windows --output-on-failure --no-tests=error'
}

has apt-get || fail "The Windows tests need Debian's cross-compiler and Wine."
need_tools build tests windows
build_windows_libraries
cmake --preset windows --log-level=WARNING >/dev/null
build windows
run_under_wine
