#include "main/entry.hpp"

int main(int argc, char** argv) {
  return mainspring::detail::enter({argv + (argc > 0 ? 1 : 0), argv + argc});
}
