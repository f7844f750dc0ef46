# ./dev test install: builds the README's program outside the checkout, in each way that a user can.

need_tools tests
./dev package
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

first_block() { awk -v fence="\`\`\`$1" '$0 == fence {on = 1; next} on && /^```/ {exit} on' README.md; }

# user_project NAME [CMAKE FLAGS]: builds the project in that folder, and runs its `hello`.
user_project() {
  local folder=$outside/$1
  shift
  cmake -S "$folder" -B "$folder/build" -G Ninja --log-level=WARNING --no-warn-unused-cli "$@" >/dev/null
  cmake --build "$folder/build" >/dev/null
  if [ -e "$folder/no-window" ]; then
    "$folder/build/hello"
  else
    tests/rig/with-display x11 timeout 60 bash -ec '
      "$0" &
      until [ "$(xdotool getwindowfocus getwindowname 2>/dev/null)" = Hello ]; do sleep 0.05; done
      xdotool key Escape
      wait $!' "$folder/build/hello"
  fi
  say "${folder##*/} works."
}

readme_project() {
  mkdir "$outside/$1"
  first_block cpp >"$outside/$1/main.cpp"
  first_block cmake >"$outside/$1/CMakeLists.txt"
}

# test_project FOLDER NAME [CMAKE FLAGS]: the same for a project under tests/.
test_project() {
  cp -r "tests/$1" "$outside/$2" && touch "$outside/$2/no-window"
  shift
  user_project "$@"
}

mkdir "$outside/unpacked"
tar -xf build/package/*.tar.gz -C "$outside/unpacked" --strip-components=1
readme_project archive
user_project archive "-DCMAKE_PREFIX_PATH=$outside/unpacked"

test_project plug_in static-plug-in "-DCMAKE_PREFIX_PATH=$outside/unpacked"
test_project own_platform own-platform "-DCMAKE_PREFIX_PATH=$outside/unpacked"

mkdir "$outside/queues-alone" && touch "$outside/queues-alone/no-window"
cat >"$outside/queues-alone/main.cpp" <<'END'
#include <mainspring/dispatch.hpp>
int main() { return mainspring::global_queue().barrier_sync([] { return 0; }); }
END
cat >"$outside/queues-alone/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.24)
project(hello CXX)
find_package(mainspring REQUIRED COMPONENTS dispatch)
add_executable(hello main.cpp)
target_link_libraries(hello PRIVATE mainspring::dispatch)
END
user_project queues-alone "-DCMAKE_PREFIX_PATH=$outside/unpacked" -DCMAKE_DISABLE_FIND_PACKAGE_glfw3=ON

# From a git URL, as shared libraries. The parent must find its flags and targets as it left them.
git init -q "$outside/repository"
git ls-files -coz --exclude-standard | tar --null -T - -c | tar -x -C "$outside/repository"
git -C "$outside/repository" add -A
git -C "$outside/repository" -c user.name=check -c user.email=check@localhost commit -qm "A copy"
readme_project subproject
sed -i "s|find_package(mainspring.*|include(FetchContent)\nFetchContent_Declare(mainspring GIT_REPOSITORY file://$outside/repository GIT_TAG HEAD)\nFetchContent_MakeAvailable(mainspring)|" \
  "$outside/subproject/CMakeLists.txt"
cat >>"$outside/subproject/CMakeLists.txt" <<'END'
if(CMAKE_CXX_FLAGS OR CMAKE_BUILD_TYPE OR TARGET snow OR TARGET dispatch_tests)
  message(FATAL_ERROR "Mainspring changed its parent, or builds its tests or examples.")
endif()
END
user_project subproject -DBUILD_SHARED_LIBS=ON -DMAINSPRING_INSTALL=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
if grep -E -- '-Werror|-W[a-z].*subproject/main.cpp' "$outside/subproject/build/compile_commands.json"; then
  fail "Our warning flags reached a user's build."
fi

cmake --install "$outside/subproject/build" --prefix "$outside/first" >/dev/null
mv "$outside/first" "$outside/moved"
rm -rf "$outside/subproject"
readme_project moved-shared
user_project moved-shared "-DCMAKE_PREFIX_PATH=$outside/moved"
test_project plug_in shared-plug-in "-DCMAKE_PREFIX_PATH=$outside/moved"
