#include "mainspring/gcd.hpp"

// The Cocoa loop on thread 0 drains the system's main queue by itself.
namespace mainspring {

class GcdBridge::Relay {};

GcdBridge::GcdBridge(const Queue& /*main_queue*/) {}

GcdBridge::~GcdBridge() = default;

}  // namespace mainspring
