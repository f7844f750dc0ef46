# ./dev test compilers: builds with conda-forge's newest g++ and fmt, and with clang and libc++, in
# their newest version and in 18, which is what Xcode 16 has. Each build then runs random programs.

[ "$deps" = conda ] || fail "The compilers come from conda-forge. Put micromamba on PATH."
need_tools build
need_environment environment.yml "$root/build/deps"
for name in gcc clang clang-18; do
  need_environment "scripts/compilers/$name.yml" "$root/build/compilers/$name"
done

# with_compiler NAME PROGRAM [FLAGS]
with_compiler() {
  local prefix=$root/build/compilers/$1 folder=build/compilers/$1-build
  cmake -S . -B "$folder" -G Ninja --log-level=WARNING --no-warn-unused-cli \
    "-DCMAKE_CXX_COMPILER=$prefix/bin/$2" "-DCMAKE_CXX_FLAGS=${3:-}" -DCMAKE_CXX_FLAGS_RELEASE=-O1 \
    "-DCMAKE_PREFIX_PATH=$root/build/deps" "-DCMAKE_BUILD_RPATH=$prefix/lib;$root/build/deps/lib" \
    "-DCMAKE_EXE_LINKER_FLAGS=-L\"$prefix/lib\" -L\"$root/build/deps/lib\"" \
    "-DCMAKE_PROJECT_INCLUDE=$root/scripts/compilers/newest-fmt.cmake" \
    -DMAINSPRING_TESTS=ON -DMAINSPRING_WERROR=ON >/dev/null
  cmake --build "$folder" --target snow stress >/dev/null || cmake --build "$folder" --target snow stress
  "$folder/tests/stress" headless 0 300
  "$folder/bin/snow" --headless --frames 3
  say "$("$prefix/bin/$2" --version | head -n 1) works."
}

with_compiler gcc g++
with_compiler clang clang++ -stdlib=libc++
with_compiler clang-18 clang++ -stdlib=libc++
