# The peers. ./dev bench installs them into build/peers.
name: mainspring-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - asio
  - entt
  - sdl3
  - taskflow
  - tbb-devel
