#include "core/markdown/html.hpp"

#include <gtest/gtest.h>

namespace bottega::markdown {
namespace {

TEST(HtmlTest, TextStaysTextInContentAndInAttributes) {
  EXPECT_EQ(Tag("a", {{"title", "\"'>"}}, "<b>&\xff").markup(),
            "<a title=\"&#34;&#39;&#62;\">&#60;b&#62;&#38;\xEF\xBF\xBD</a>");
}

TEST(HtmlTest, MarkdownKeepsItsStructureAndLosesNoWords) {
  EXPECT_EQ(Rendered("# A\n\n3. *b* `c` <i>d</i> ![e](f.png)\n\n<hr>\n").markup(),
            "<h5>A</h5><ol start=\"3\"><li><p><em>b</em> <code>c</code> &#60;i&#62;d&#60;/i&#62; e "
            "(f.png)</p></li></ol><pre>&#60;hr&#62;\n</pre>");
}

}  // namespace
}  // namespace bottega::markdown
