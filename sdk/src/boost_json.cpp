// Debian's libboost_json.a is not position-independent, so a plugin cannot link it.
#include <boost/json/src.hpp>
#include <bottega/json.hpp>

boost::json::parse_options bottega::sdk::LenientParsing() {
  json::parse_options options;
  options.max_depth = 256;
  options.allow_invalid_utf8 = true;  // File names are bytes.
  return options;
}
