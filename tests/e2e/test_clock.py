"""Keys, timers and pruning by age, while the system's clock jumps."""

import os
import signal
import time

from harness import BIN, WorldTest, add, eventually, remove

DAY = 86400


class Clock(WorldTest):
    def setUp(self):
        super().setUp()
        self.shift = self.world / "shift"
        self.shift.touch()
        self.set_clock(0)

    def set_clock(self, days):
        os.truncate(self.shift, 100_000_000 + days * DAY)

    def start(self, *options):
        preload = {
            "LD_PRELOAD": str(BIN.parent / "lib" / "libshifted_clock.so"),
            "ASAN_OPTIONS": "verify_asan_link_order=0",
            "SHIFTED_CLOCK": str(self.shift),
        }
        self.daemon = self.serve(*options, env={**os.environ, **preload})
        self.client = self.daemon.client()

    def restart(self, days, *options):
        self.daemon.stop()
        self.set_clock(days)
        self.start(*options)

    def timer(self, seconds):
        (crate,) = self.client.edit(add())["ids"]
        self.client.edit(remove(crate, restore_after=seconds))
        return crate

    def await_timer(self, crate):
        eventually(lambda: self.client.get(crate), "the timer")

    def test_a_key_outlasts_jumps_in_both_directions_and_restarts(self):
        self.start()
        first = self.client.edit(add(), key="first")
        for move in self.set_clock, self.restart:
            for days in 3, 0, -3, 0:
                move(days)
                late = self.client.edit(add(), key=f"{move.__name__} {days} {self.client.stat('rev')}")
                self.client.call("prune", before="1970-01-01")
                self.assertEqual(self.client.edit(add(), key="first"), first)
        self.assertEqual(late["rev"], 9)
        days = self.sql("SELECT round(julianday(at) - julianday()) FROM edits ORDER BY rev")
        self.assertEqual([day for (day,) in days], [0, 3, 0, -3, 0, 3, 0, -3, 0])

    def test_a_timer_neither_stalls_nor_goes_off_early(self):
        self.start()
        slow = self.timer(3600)
        for days in 3, -3:
            self.set_clock(days)
            quick = self.timer(0.3)
            self.set_clock(0)
            self.await_timer(quick)
        self.assertEqual(self.client.get(slow), [])

    def test_a_timer_does_not_stall_if_the_clock_went_back_while_it_was_stopped(self):
        self.set_clock(3)
        self.start()
        slow, quick = self.timer(3600), self.timer(1)
        self.restart(0)
        self.await_timer(quick)
        self.assertEqual(self.client.get(slow), [])

    def test_running_timers_count_only_while_the_world_is_open(self):
        self.start("--timers", "running")
        slow, quick = self.timer(3600), self.timer(1)
        self.restart(3, "--timers", "running")
        self.await_timer(quick)
        self.assertEqual(self.client.get(slow), [])
        self.restart(6, "--timers", "always")
        self.await_timer(slow)
        self.assertIn("always or running", self.tool("serve", "--timers", "never", expect=2).stderr)

    def test_a_jump_is_not_taken_for_time_away_even_after_a_crash(self):
        self.start()
        slow = self.timer(3600)
        self.set_clock(3)
        tomorrow = (time.time() + DAY) * 1000
        eventually(lambda: self.sql("SELECT unix_ms FROM counters")[0][0] > tomorrow, "a note of the jump")
        self.daemon.stop(signal.SIGKILL, -signal.SIGKILL)
        self.start()
        self.await_timer(self.timer(0.1))
        self.assertEqual(self.client.get(slow), [])

    def test_time_away_counts_for_timers(self):
        self.start()
        hour, week = self.timer(3600), self.timer(7 * DAY)
        self.restart(3)
        self.await_timer(hour)
        self.assertEqual(self.client.get(week), [])

    def test_no_jump_ages_the_history(self):
        options = "--history-days", 1
        self.start(*options)
        self.client.edit(add())
        self.set_clock(3)
        self.client.edit(add())
        self.restart(400, *options)
        # It takes its turn after the pruning with which the daemon starts.
        self.assertEqual(self.client.call("prune", before="1970-01-01")["dropped"], 0)
        self.assertEqual(self.count("edits"), 2)

    def test_no_jump_keeps_the_history_young(self):
        self.start("--history-days", 1 / DAY)
        for days in 400, 0:
            self.set_clock(days)
            self.client.edit(add())
        self.restart(-3, "--history-days", 1 / DAY)
        eventually(lambda: self.count("edits") == 0, "the history to age")
