#pragma once

#include "mainspring/platform/backend.hpp"

namespace mainspring::detail {

template <class Signature>
class GlFunction;

/// A GL function, so that no GL header or loader is needed. If the context lacks it, it does
/// nothing and returns zero.
template <class Result, class... Args>
class GlFunction<Result(Args...)> {
 public:
  GlFunction(const GlContext& context, const char* name)
      : address_(reinterpret_cast<Result (*)(Args...)>(context.find_function(name))) {}
  Result operator()(Args... args) const {
    return address_ != nullptr ? address_(args...) : Result();
  }

 private:
  Result (*address_)(Args...);
};

}  // namespace mainspring::detail
