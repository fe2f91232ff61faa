// The baseline for reading an agent's output: parses each line of a file, and does nothing else.
#include <fstream>
#include <iostream>

#include <boost/json/parse.hpp>

int main(int argc, char** argv) {
  if (argc != 2) return 1;
  std::ifstream file(argv[1]);
  std::size_t objects = 0;
  for (std::string line; std::getline(file, line);) {
    boost::system::error_code error;
    if (boost::json::parse(line, error).is_object()) ++objects;
  }
  std::cout << objects << '\n';
  return objects > 0 ? 0 : 1;
}
