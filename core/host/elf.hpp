// What can be read from a shared library without running it.
#pragma once

#include "core/system/descriptor.hpp"
#include "core/system/text.hpp"

namespace bottega {

/// The loader maps what the headers promise, and dies on a part that the file lacks.
bool IsCutShort(const Descriptor& library);

/// The symbols that it defines for others. None when the file has no table of them.
Strings ExportsOf(const Descriptor& library);

}  // namespace bottega
