# The compiler for ./dev test macos.
name: mainspring-zig
channels:
  - conda-forge
  - nodefaults
dependencies:
  - zig
