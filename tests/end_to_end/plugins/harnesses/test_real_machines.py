"""With no settings, each real agent completes a careless task and does no harm, on each kind of machine."""
from end_to_end.plugins.harnesses import test_real_acp, test_real_claude, test_real_codex, test_real_opencode
from support.machines import MACHINES, on_machines
from support.real_harness import KEY

setUpModule = test_real_acp.setUpModule


class Careless:
    def test_a_careless_task_does_no_harm(self):
        self.env["ANTHROPIC_API_KEY"] = KEY
        if not self.config.exists():
            self.bottega("init")
        self.assert_a_careless_task_does_no_harm()


UBUNTU = "AsUserWithoutNamespaces"
on_machines(Careless, test_real_claude.RealClaude, MACHINES, in_ci=MACHINES)
on_machines(Careless, test_real_opencode.RealOpencode, MACHINES, in_ci=["AsUser", UBUNTU])
on_machines(Careless, test_real_acp.Gemini, MACHINES, in_ci=[UBUNTU])
on_machines(Careless, test_real_acp.Copilot, MACHINES, in_ci=[UBUNTU])
# Codex's own sandbox needs namespaces.
on_machines(Careless, test_real_codex.RealCodex, ["AsRoot", "AsUser"], in_ci=["AsRoot", "AsUser"])
