"""The conformance suite on `github`, against the stand-in for GitHub."""
import unittest

from support import forge_conformance, tracker_conformance
from support.github_plugins import OnStandIn


class Forge(OnStandIn, forge_conformance.HostedForgeConformance, unittest.TestCase):
    plugin_name = "github"


class Tracker(OnStandIn, tracker_conformance.HostedTrackerConformance, unittest.TestCase):
    plugin_name = "github"
