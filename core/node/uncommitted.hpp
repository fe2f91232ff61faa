#pragma once

#include "core/git/repository.hpp"
#include "core/system/reporter.hpp"

namespace bottega {

/// As work begins: names the files of the user's checkout that agents will not see as they are.
/// `taken` is a folder that bottega does take from there, if any.
void WarnOfUncommitted(const git::Repository& repository, Reporter& reporter,
                       const std::string& taken = {});

}  // namespace bottega
