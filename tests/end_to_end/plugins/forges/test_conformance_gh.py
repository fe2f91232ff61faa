"""The conformance suite on `gh` and the real program, against the stand-in for GitHub."""
import unittest

from support import forge_conformance, tracker_conformance
from support.github_plugins import OnStandIn


class Forge(OnStandIn, forge_conformance.HostedForgeConformance, unittest.TestCase):
    plugin_name = "gh"


class Tracker(OnStandIn, tracker_conformance.HostedTrackerConformance, unittest.TestCase):
    plugin_name = "gh"

    def setUp(self):
        super().setUp()
        # Each page of the other tests' issues would cost a process.
        self.traits.use_repository(f"acme/{self._testMethodName}")
