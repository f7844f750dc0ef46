# The libc++ of Xcode 16.
name: mainspring-clang-18
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx=18
  - libcxx-devel=18
