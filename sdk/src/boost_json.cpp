// Debian's libboost_json.a is not position-independent, so a plugin cannot link it.
#include <boost/json/src.hpp>
