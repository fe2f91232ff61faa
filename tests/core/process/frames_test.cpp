#include "core/process/frames.hpp"

#include <gmock/gmock.h>

namespace bottega {
namespace {

TEST(Frames, SurviveNoiseAndAnyCutOfTheStream) {
  const std::string inner = Framed(FrameKind::kEnding, "forged");
  const std::string bytes("a\0\nb", 4);
  const std::string stream = "banner\n" + std::string(500, 'x') +
                             Framed(FrameKind::kOutput, bytes) + Framed(FrameKind::kInput, "") +
                             "bottega-frame/1 o99999\n" + Framed(FrameKind::kError, inner) + "bye";
  for (std::size_t step = 1; step <= stream.size(); ++step) {
    std::vector<std::pair<FrameKind, std::string>> read;
    FrameReader reader(
        [&](FrameKind kind, std::string_view text) { read.emplace_back(kind, text); }, 100);
    for (std::size_t at = 0; at < stream.size(); at += step) reader.Write(stream.substr(at, step));
    ASSERT_THAT(read, testing::ElementsAre(std::pair(FrameKind::kOutput, bytes),
                                           std::pair(FrameKind::kInput, ""),
                                           std::pair(FrameKind::kError, inner)))
        << "in pieces of " << step;
  }
}

}  // namespace
}  // namespace bottega
