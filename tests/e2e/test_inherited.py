"""The daemon works whatever limits, signal settings and descriptors its parent leaves it."""

import os
import resource
import signal

from harness import BIN, WorldTest
from web import HTTP, WebClient, fetch


class Inherited(WorldTest):
    def test_http_outlasts_thousands_of_connections_under_a_huge_limit_on_files(self):
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        if most < 3000:
            self.skipTest("it needs 3,000 open files")
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        preload = {
            "LD_PRELOAD": str(BIN.parent / "lib" / "libhuge_file_limit.so"),
            "ASAN_OPTIONS": "verify_asan_link_order=0",
        }
        daemon = self.serve(*HTTP, env={**os.environ, **preload})
        self.assertNotIn("preload", daemon.log())
        for _ in range(2600):
            client = daemon.client()
            client.call("ping")
            client.unpacker = None  # each holds a megabyte
        self.assertEqual(fetch(daemon, "/healthz").status, 200)
        self.assertEqual(WebClient(daemon).stat("connections"), 2601)

    def test_it_stops_though_its_parent_had_blocked_every_signal(self):
        daemon = self.serve(
            preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        )
        daemon.stop()
        self.assertIn("stopping", daemon.log())

    def test_no_file_or_socket_takes_the_place_of_a_closed_standard_stream(self):
        daemon = self.serve(preexec_fn=lambda: (os.close(0), os.close(2)))
        for descriptor in 0, 2:
            self.assertEqual(os.readlink(f"/proc/{daemon.process.pid}/fd/{descriptor}"), "/dev/null")
        daemon.stop()
