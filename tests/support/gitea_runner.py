"""Takes a job from the real Gitea's Actions and reports on it, as a runner does. It runs nothing."""
import datetime

from support.real_gitea import eventually

WORKFLOW = {".gitea/workflows/ci.yml": """\
name: ci
on: push
jobs:
  lint: {runs-on: here, steps: [{run: make lint}]}
  tests: {runs-on: here, steps: [{run: make test}]}
"""}


class Runner:
    def __init__(self, repository):
        self.server, self.headers = repository.server, {}
        invitation = repository.call("POST", "actions/runners/registration-token")["token"]
        runner = self._call("Register", name="runner", token=invitation, labels=["here"])["runner"]
        self.headers = {"x-runner-uuid": runner["uuid"], "x-runner-token": runner["token"]}

    def take(self):
        """The next job. Its ["context"] has the "job" that it is, and the "token" that it acts with."""
        return eventually(lambda: self._call("FetchTask").get("task"), "a job")

    def finish(self, job, passed, log):
        now = datetime.datetime.now(datetime.timezone.utc).isoformat()
        rows = [{"time": now, "content": line} for line in log.splitlines()]
        self._call("UpdateLog", taskId=job["id"], rows=rows, noMore=True)
        self._call("UpdateTask", state={"id": job["id"], "stoppedAt": now,
                                        "result": "RESULT_SUCCESS" if passed else "RESULT_FAILURE"})

    def _call(self, method, **message):
        return self.server.request("POST", f"api/actions/runner.v1.RunnerService/{method}", message, self.headers)
