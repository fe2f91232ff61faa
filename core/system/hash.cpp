#include "core/system/hash.hpp"

#include <array>
#include <cstdint>

#include <fmt/core.h>
#include <nettle/sha2.h>

namespace bottega {
namespace {

std::string Digest(const std::function<void(const Sink&)>& feed) {
  sha256_ctx context{};
  sha256_init(&context);
  feed([&](std::string_view bytes) {
    sha256_update(&context, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  });
  std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
  sha256_digest(&context, digest.size(), digest.data());
  std::string hex;
  for (const std::uint8_t byte : digest) hex += fmt::format("{:02x}", byte);
  return hex;
}

}  // namespace

std::string Sha256(std::string_view bytes) {
  return Digest([&](const Sink& sink) { sink(bytes); });
}

std::string Sha256(const Descriptor& file) {
  return Digest([&](const Sink& sink) { file.ReadAll(sink); });
}

}  // namespace bottega
