"""`report`, as a real browser shows it."""
from pathlib import Path

from support.browser import Browser
from support.campaign import BUILD, DIRECT, Campaign, only_for
from support.sandbox import IMPLEMENT, NEEDS_WORK, PLAN, READY, Sandbox, say
from support.story import Story

MARKUP = '</pre></title><script>document.title="run"</script><img src="http://127.0.0.1:9/a.png">'
MARKDOWN = "![picture](http://127.0.0.1:9/b.png) [link](javascript:alert(1))"
DEAD_LINKS = """[...document.querySelectorAll('a[href^="#"]')].map(link => link.hash)
.filter(hash => !document.getElementById(hash.slice(1)))"""


class InBrowser(Sandbox):
    def view(self, subject, **window):
        self.page = Path(self.bottega("report", subject).stdout.strip())
        browser = Browser(self.root, self.addCleanup)
        browser.open(self.page, **window)
        self.assertEqual(browser.requests(), [self.page.as_uri()])
        self.assertEqual(browser.seen("Audits.issueAdded"), [])
        self.assertEqual(browser.value(DEAD_LINKS), [])
        return browser


class Tasks(InBrowser):
    def test_it_has_the_timeline_the_plan_each_round_and_the_cost_in_light_and_dark(self):
        self.commit({"bottega.json": {"test_cmd": "echo checking; grep milk list.txt"}})
        self.turns(implementer=["echo tea > list.txt; echo Done.", IMPLEMENT], reviewer=[NEEDS_WORK, READY])
        self.done()
        browser = self.view(self.task)
        self.assertEqual(browser.texts(".timeline .dispatch .name, .timeline .round"),
                         ["001 planner", "Round 1", "002 implementer", "003 reviewer", "Round 2", "004 implementer",
                          "005 reviewer", "006 judge"])
        self.assertEqual(browser.texts(".timeline .floor:has(a) .badge"), ["refused", "refused", "passed"])
        self.assertEqual(browser.texts(".card .added, .card .removed"), ["+tea\n", "-tea\n", "+milk\n"])
        self.assertEqual(browser.texts(".facts dd")[:3], ["done", "passed", "6"])
        self.assertIn("checking\nmilk", browser.texts(".card pre"))
        for words in ("Notes can be listed.", "The list is empty.", "$0.06", f"bottega pr {self.task}"):
            self.assertIn(words, browser.value("document.body.innerText"))

        colours = "[getComputedStyle(document.body).backgroundColor, getComputedStyle(document.body).color]"
        self.assertEqual(browser.value(colours), ["rgb(255, 255, 255)", "rgb(29, 34, 41)"])
        browser.open(self.page, scheme="dark", width=380)
        self.assertEqual(browser.value(colours), ["rgb(18, 21, 26)", "rgb(227, 231, 237)"])
        self.assertLessEqual(browser.value("document.documentElement.scrollWidth"), 380)
        self.assertEqual(self.git("status", "--porcelain"), "")

    def test_everyones_text_stays_text_and_a_secret_is_masked(self):
        self.configure(env={"KEY": "${MY_KEY}"})
        self.env["MY_KEY"] = "dummy-secret" * 3 + "\n" + "dummy-secret" * 4
        (self.stage / "markup").write_text(f"{MARKUP}\n\n{MARKDOWN}\n")
        self.commit({"bottega.json": {"test_cmd": 'cat "$STAGE/markup"'}})
        self.turns(planner=say(PLAN.replace("Notes can be listed.", MARKUP)),
                   implementer='(cat "$STAGE/markup"; echo "$KEY") > "<img src=x>"; cat "$STAGE/markup"',
                   reviewer='signal ready "$(cat "$STAGE/markup")"; cat "$STAGE/markup"')
        self.new(title=MARKUP)
        for verb in ("plan", "approve"):
            self.bottega(verb, self.task)
        self.stops("cap-reached")  # Over the secret.
        browser = self.view(self.task)
        self.assertEqual(browser.value("document.title"), MARKUP)
        self.assertEqual(browser.texts('script, img, a:not([href^="#"])'), [])
        self.assertGreaterEqual(browser.value("document.body.textContent").count(MARKUP), 7)
        self.assertIn("+[masked]\n", browser.texts(".added"))
        self.assertNotIn("dummy-secret", self.page.read_text())
        del self.env["MY_KEY"]
        self.assertIn("cannot be masked", self.bottega("report", self.task).stderr)

    def test_it_outlasts_its_snapshots_and_can_be_written_anywhere(self):
        self.done()
        self.bottega("rm", self.task)
        for ref in self.git("for-each-ref", "--format=%(refname)", "refs/bottega").split():
            self.git("update-ref", "-d", ref)
        self.git("gc", "-q", "--prune=now")
        self.assertIn("snapshots were pruned", self.bottega("report", self.task, "--output", "-").stdout)
        self.assertEqual(self.json("report", self.task, "--output", "out.html"), {"path": str(self.repo / "out.html")})


class Stories(Story, InBrowser):
    def test_it_has_the_spec_and_each_scenario(self):
        self.spec_approved()
        self.atdd("run")
        browser = self.view("notes")
        self.assertEqual(browser.texts(".tree li li > .badge"), ["merged", "merged"])
        self.assertIn("Scenario: Remove note", browser.value("document.body.innerText"))
        self.assertEqual(browser.texts(".part .timeline .dispatch .name")[:3],
                         ["001 red", "002 review-fidelity", "003 green"])


class Campaigns(Campaign, InBrowser):
    def test_it_has_the_tree_with_its_dependencies(self):
        self.turns(implement=only_for("Help", "echo Lazy.", BUILD))
        self.splits("Shop", Cart="", Help="Cart", Pay="Cart Help")
        root = self.designed("--autonomy", "unattended", *DIRECT)
        self.campaign("run", code=3)
        browser = self.view(root)
        self.assertEqual(browser.texts(".tree li li > .badge"), ["closed", "parked", "blocked"])
        self.assertEqual(browser.texts(".tree .after"), [" after 2 Cart", " after 2 Cart", ", 3 Help"])
        self.assertIn("bottega resume 3", browser.texts("aside")[0])
        self.assertIn("tests", browser.texts(".part .timeline .floor .name"))
        self.assertNotIn("+made", browser.value("document.body.innerText"))
        browser.value("document.querySelector('.tree li li a').click()")
        self.wait_until(lambda: "+made" in browser.value("document.body.innerText"), "the node to unfold")
