// The relay is bottega, run again behind a launcher. It supervises the job there as bottega does
// here, so the timeout starts with the job, and an exit code is never taken for the launcher's.
#pragma once

#include "core/process/supervise.hpp"

namespace bottega {

inline constexpr const char* kRelayFlag = "--relay";
/// The variable that tells a launcher what the job may read and write.
inline constexpr const char* kLauncherPaths = "BOTTEGA_PATHS";

/// As Supervise. `relay` starts a launcher that ends in kRelayFlag; the job gets what the launcher
/// makes of that environment, and then those of its own variables that differ. `on_remark` takes
/// each line of the launcher's stderr.
Ending SuperviseThrough(const Job& relay, const Job& job, const Supervision& supervision,
                        const Sink& on_remark);

int RelayMain();

}  // namespace bottega
