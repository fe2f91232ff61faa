#pragma once

#include <string>

namespace bottega {

/// A shared library that is loaded when it is first needed, so that commands which start often do
/// not pay for it. It is never unloaded.
class LateLibrary {
 public:
  /// `hint` tells the user what to do if the library or one of its functions is missing.
  LateLibrary(const std::string& file, std::string hint);

  template <class Function>
  Function* Find(const char* name) const {
    return reinterpret_cast<Function*>(AddressOf(name));
  }

 private:
  void* AddressOf(const char* name) const;
  void* Required(void* address) const;

  std::string hint_;
  void* handle_;
};

}  // namespace bottega
