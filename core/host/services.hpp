#pragma once

#include <bottega/plugin.h>

#include "core/system/reporter.hpp"

namespace bottega {

/// What the host lends to a plugin. `reporter` must outlive it.
bottega_host LentServices(Reporter& reporter);

}  // namespace bottega
