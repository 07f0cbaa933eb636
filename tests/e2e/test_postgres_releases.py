"""Today's programs against the worlds that each release froze in PostgreSQL."""

import subprocess

import postgres
from frozen import FrozenTest, StoredWorlds, load, release
from harness import TOKENS


class Dumps(StoredWorlds, FrozenTest):
    on_postgres = True
    stored_as = "stored.sql"
    in_place = True

    def restore(self, dump):
        server = postgres.shared()
        server.sql(f"DROP SCHEMA IF EXISTS {release.SCHEMA} CASCADE")
        command = [
            postgres.program("psql"),
            "-Xq",
            "-v",
            "ON_ERROR_STOP=1",
            "-f",
            dump,
            postgres.url_of(server),
        ]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        self.db = postgres.url_of(server, schema=release.SCHEMA)
        if self.in_place:  # a daemon that notices the restore takes its rev from the clock
            self.sql("UPDATE lineage SET epoch = 0")

    def frozen_views(self, folder):
        return super().frozen_views(folder) | load(folder / "views-postgres.msgpack")

    def test_a_dump_that_is_restored_as_it_is_opens_whole_and_gives_no_rev_again(self):
        self.in_place = False
        for folder in self.each_release():
            with self.serving() as daemon:
                self.assert_views_kept(folder)
                self.assertGreater(daemon.client(TOKENS["admin"]).stat("rev"), 10**15)
