#pragma once

#include <string>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

#include "core/host/context.hpp"

namespace bottega {

BOOST_DEFINE_ENUM_CLASS(Health, kOk, kWarning, kFault)

struct Diagnosis {
  std::string check;
  Health status = Health::kOk;
  std::string detail;
  std::string hint;
};
BOOST_DESCRIBE_STRUCT(Diagnosis, (), (check, status, detail, hint))

/// Checks what a task needs, from git to the forge. It asks no model anything.
std::vector<Diagnosis> Diagnose(Context& context, const fs::path& directory);

}  // namespace bottega
