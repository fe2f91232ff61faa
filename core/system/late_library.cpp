#include "core/system/late_library.hpp"

#include <dlfcn.h>

#include "core/system/error.hpp"

namespace bottega {

LateLibrary::LateLibrary(const std::string& file, std::string hint)
    : hint_(std::move(hint)), handle_(Required(::dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL))) {}

void* LateLibrary::AddressOf(const char* name) const { return Required(::dlsym(handle_, name)); }

void* LateLibrary::Required(void* address) const {
  if (address != nullptr) return address;
  throw Failed(std::string("cannot load a library: ") + ::dlerror(), hint_);
}

}  // namespace bottega
