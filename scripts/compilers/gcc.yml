# The newest g++ and the newest fmt, which spdlog's package would hold back.
name: mainspring-gcc
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx
  - fmt>=12.2
