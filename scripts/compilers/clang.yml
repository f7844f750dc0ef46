# The newest clang and libc++.
name: mainspring-clang
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx
  - libcxx-devel
