#pragma once

#include "mainspring/platform/backend.hpp"

namespace mainspring::detail {

/// A GL function that returns nothing, so that no GL header or loader is needed. It does nothing if
/// the context lacks it.
template <class... Args>
class GlFunction {
 public:
  GlFunction(const GlContext& context, const char* name)
      : address_(reinterpret_cast<void (*)(Args...)>(context.find_function(name))) {}
  void operator()(Args... args) const {
    if (address_ != nullptr) address_(args...);
  }

 private:
  void (*address_)(Args...);
};

}  // namespace mainspring::detail
