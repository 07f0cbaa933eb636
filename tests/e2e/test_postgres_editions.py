"""Several daemons on one database serve one definition, whatever their own files say."""

import os
import pathlib
import signal
import unittest

import postgres
from harness import Daemon, RpcError, WorldTest, add, dig, disc, eventually, features_of
from test_models import glb
from test_own_terrain import png
from test_reload import FILES
from web import fetch

OLD = """\
seed: 7
terrain: {height: 40, noise: {wavelength: 200, octaves: 3}}
features:
  tree: {asset: tree, chance: 3%}
"""
ROCKS = OLD + "  rock: {asset: rock, chance: 2%}\n"
HIGHER = ROCKS.replace("height: 40", "height: 70")

# A commit that adds certain chunks waits for a lock that the test holds.
GATE = """
CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS
    'BEGIN PERFORM pg_advisory_xact_lock(7, 7); RETURN NULL; END';
CREATE CONSTRAINT TRIGGER gate AFTER INSERT ON stored_chunks INITIALLY DEFERRED
    FOR EACH ROW WHEN ({}) EXECUTE FUNCTION gate();
SELECT pg_advisory_lock(7, 7)
"""
PREPARED = "stored_chunks WHERE edition > (SELECT number FROM current_edition)"
DIFFER = "files differ from the database's definition"

thorough = unittest.skipIf(os.environ.get("WORLDGEN_QUICK"), "a quick run leaves it out")


def resets(client):
    return sum(name == "reset" for name, _ in client.events)


def positions(features):
    return {i: [round(part, 2) for part in feature["position"]] for i, feature in features.items()}


def has_stopped(process):
    threads = pathlib.Path(f"/proc/{process.pid}/task").glob("*/stat")
    return all(stat.read_text().rsplit(") ", 1)[1][0] == "T" for stat in threads)


class Editions(WorldTest):
    text = OLD
    on_postgres = True

    def setUp(self):
        super().setUp()
        self.connection = postgres.connect(self.db)
        self.addCleanup(self.connection.close)

    def sql(self, query):
        """On one connection, since these tests poll."""
        with self.connection.cursor() as cursor:
            cursor.execute(query)
            return cursor.fetchall() if cursor.description else []

    def machine(self, text, *options, files=None):
        """A daemon with a folder of its own."""
        folder = self.world / f"machine-{len(list(self.world.iterdir()))}"
        for name, data in {"world.yaml": text.encode(), **(files or {})}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        daemon = Daemon(folder, "--db", self.db, "--workers", 1, *options)
        self.addCleanup(daemon.stop)
        daemon.file = folder / "world.yaml"
        return daemon

    def start(self, *options):
        return self.serve("--workers", 1, *options)

    def viewer(self, daemon, radius=60):
        client = daemon.client()
        client.hello = client.call("hello")
        client.view(0, 0, radius)
        eventually(lambda: client.stat("chunks_pending") == 0, "the chunks to be stored")
        return client

    def await_resets(self, clients, count=1):
        for client in clients:
            while resets(client) < count:
                client.pump()

    def assert_agree(self, clients, count=1, older=0):
        """Each has had so many resets, and holds what a new daemon gives. Files and database agree too."""
        self.await_resets(clients, count)
        daemon = self.start()
        fresh = daemon.client()
        epoch, rev = fresh.call("hello")["epoch"], fresh.stat("rev")
        self.assertEqual(fresh.stat("files_differ"), 0)
        for client in clients:
            client.call("hello", min_rev=rev)
            client.wait_ready(client.call("view")["seq"])
            self.assertEqual((client.hello["epoch"], resets(client)), (epoch, count))
            self.assertGreater(len(client.chunks), 3)
            for at, held in list(client.chunks.items()):
                chunk = fresh.call("get_chunk", cx=at[0], cz=at[1])
                self.assertEqual(client.features[at], features_of(chunk), at)
                self.assertEqual((held["rev"], held["heights"]), (chunk["rev"], chunk["heights"]), at)
            eventually(lambda: client.stat("chunks_pending") == 0, "the chunks to be stored")
        daemon.stop()
        report = self.tool_json("verify")
        self.assertEqual((report["older"], report["differing"]), (older, 0))

    def await_tidiness(self):
        eventually(lambda: self.count("stored_chunks WHERE edition > 0") == 0, "the old chunks to go")

    def await_running(self, daemons):
        listeners = "pg_locks WHERE locktype = 'advisory' AND mode = 'ShareLock' AND objid = "
        listeners += "(hashtext(current_schema()) & 2147483647)::oid"
        eventually(lambda: self.count(listeners) == daemons, "the daemons to listen")

    def freeze_after_commit(self, condition, begin):
        """Stops the process that `begin` returns, just after its first commit of such a row of chunks."""
        keeper = postgres.connect(self.db)
        self.addCleanup(keeper.close)
        keeper.cursor().execute(GATE.format(condition))
        process = begin()
        waiting = "pg_locks WHERE locktype = 'advisory' AND classid = 7 AND NOT granted"
        eventually(lambda: self.count(waiting), "the commit to begin")
        process.send_signal(signal.SIGSTOP)
        self.addCleanup(process.send_signal, signal.SIGCONT)
        eventually(lambda: has_stopped(process), "the process to stop")
        keeper.close()
        self.sql("SELECT FROM counters FOR UPDATE")
        return process

    def freeze_between_transactions(self, process):
        self.addCleanup(process.send_signal, signal.SIGCONT)
        unfinished = "pg_stat_activity WHERE application_name LIKE 'worldgen%' AND state <> 'idle'"

        def froze():
            process.send_signal(signal.SIGSTOP)
            eventually(lambda: has_stopped(process), "the process to stop")
            return self.count(unfinished) == 0 or process.send_signal(signal.SIGCONT)

        eventually(froze, "a moment between transactions")

    def freeze_half_way(self, begin):
        return self.freeze_after_commit("NEW.edition > 0", begin)

    def freeze_reload(self, daemon, **params):
        admin = daemon.client()
        self.freeze_half_way(lambda: admin.send("reload", **params) and daemon.process)
        return admin

    def play(self, client, daemon):
        """Sculpts and builds in a chunk that has been prepared, and has new chunks stored."""
        [(cx, cz)] = self.sql(f"SELECT cx, cz FROM {PREPARED} ORDER BY number LIMIT 1")
        x, z = cx * 32 + 16, cz * 32 + 16
        client.edit(dig(x, z, radius=14))
        [crate] = client.edit(add(x, z))["ids"]
        before, walker = self.count("chunks"), daemon.client()
        walker.view(1000, 0, 40)
        walker.close()
        eventually(lambda: self.count("chunks") == before + len(disc(1000, 0, 40)), "more chunks")
        return crate, x, z


class Starting(Editions):
    def test_a_daemon_with_other_files_serves_the_databases_definition_and_says_so(self):
        first = self.viewer(self.start())
        recorded = self.sql("SELECT source::text FROM definition")
        for text in ROCKS, HIGHER:
            other = self.machine(text, "--http", "127.0.0.1:0")
            client = self.viewer(other, 90)
            self.assertIn(DIFFER, other.log())
            health = fetch(other, "/healthz")
            self.assertEqual((health.status, DIFFER in health.body.decode()), (200, True))
            self.assertEqual((client.stat("files_differ"), list(client.hello["rules"])), (1, ["tree"]))
            self.assertEqual(self.sql("SELECT source::text FROM definition"), recorded)
            self.assert_agree([first, client], 0)

    @thorough
    def test_stale_files_change_nothing_even_when_no_other_daemon_runs(self):
        self.tool("pregen", "--radius", 40)
        self.write(HIGHER)
        self.tool("apply")
        client = self.viewer(self.machine(OLD))
        self.assertTrue(client.ids("rock"))
        self.assert_agree([client], 0)

    def test_pregen_with_other_files_and_a_daemon_with_another_seed_are_refused(self):
        self.tool("pregen", "--radius", 10)
        self.assertIn('made with the seed "7"', self.refused_to_serve("--seed", "8"))
        self.write(ROCKS)
        self.assertIn("`worldgen apply`", self.tool("pregen", "--radius", 90, expect=1).stderr)
        self.assertEqual(self.count("chunks"), len(disc(0, 0, 10)))

    def test_a_daemon_that_cannot_serve_the_definition_stops_and_says_why(self):
        for change, words in [
            ("source = 'terrain: {hight: 3}'", "cannot be loaded: terrain"),
            ("generator = 999", "generator version 999"),
        ]:
            daemon = self.start()
            client = self.viewer(daemon, 10)
            self.sql(
                f"SELECT FROM counters FOR UPDATE; UPDATE definition SET {change};"
                "UPDATE lineage SET epoch = epoch + 1, definition = epoch + 1;"
                "SELECT pg_notify('worldgen_' || md5(current_schema()), '')"
            )
            client.wait_closed()
            client.close()
            self.assertEqual(daemon.process.wait(postgres.PATIENCE_S), 1)
            daemon.kill()
            self.assertIn(words, daemon.log())
            self.assertIn(words, self.refused_to_serve())
            self.tool("apply", expect=int("generator" in change))


class Changing(Editions):
    def test_a_reload_takes_every_daemon_along_and_a_rolling_restart_ends_the_warnings(self):
        daemons = [self.start(), self.machine(OLD), self.machine(OLD)]
        clients = [self.viewer(daemon) for daemon in daemons]
        old_epoch = clients[0].hello["epoch"]
        [crate] = clients[1].edit(add())["ids"]
        self.write(HIGHER)
        daemons[2].file.write_text(HIGHER)
        self.assertEqual(clients[0].call("reload")["lost_ground"], [crate])
        self.await_resets(clients)
        clients[1].edit(dig(5, 5))
        self.assert_agree(clients)
        self.assertNotEqual(clients[1].hello["epoch"], old_epoch)
        self.assertTrue(clients[1].ids("rock") and clients[1].holds(crate))
        self.assertEqual([client.stat("files_differ") for client in clients], [0, 1, 0])
        self.assertIn(DIFFER, daemons[1].log())
        daemons[1].stop()
        self.assertEqual(self.machine(HIGHER).client().stat("files_differ"), 0)

    def test_pictures_tables_and_meshes_come_from_the_database_and_models_from_the_disk(self):
        stale = {**FILES, "art/hill.png": png([[9, 9], [0, 70]]), "props.csv": b"name,asset,chance\n"}
        daemons = [
            self.start(),
            self.machine(OLD),
            self.machine(OLD, files={**stale, "world.yaml": OLD.encode()}),
        ]
        clients = [self.viewer(daemon, 40) for daemon in daemons]
        (self.world / "art").mkdir()
        for name, data in FILES.items():
            (self.world / name).write_bytes(data)
        clients[0].call("reload")
        self.assert_agree(clients)
        self.assertTrue(clients[1].ids("rock") and clients[1].hello["meshes"])
        self.assertEqual([list(client.hello["models"]) for client in clients], [["oak"], [], ["oak"]])
        newcomer = self.viewer(self.machine(OLD), 40)
        self.assertEqual((newcomer.hello["models"], newcomer.features), ({}, clients[0].features))

    @thorough
    def test_daemons_that_watch_the_same_files_reset_their_clients_once_for_each_save(self):
        text = OLD + "models: {tree: tree.glb}\n"
        (self.world / "tree.glb").write_bytes(glb())
        self.write(text)
        clients = [self.viewer(self.start("--watch"), 40) for _ in range(3)]
        saves = [("world.yaml", text.replace("3%", "6%").encode()), ("tree.glb", glb(extras={"a": 1}))]
        for count, (name, data) in enumerate(saves, 1):
            (self.world / "saved").write_bytes(data)
            (self.world / "saved").replace(self.world / name)
            self.assert_agree(clients, count)

    def test_a_reload_catches_up_with_what_other_daemons_do_meanwhile(self):
        one, two = self.start(), self.machine(OLD)
        clients = [self.viewer(one), self.viewer(two)]
        self.write(HIGHER)
        admin = self.freeze_reload(one)
        crate, _, _ = self.play(clients[1], two)
        self.assertEqual(resets(clients[1]), 0)
        one.process.send_signal(signal.SIGCONT)
        report = admin.wait(admin.last_id)
        self.assertEqual((report["chunks"], report["lost_ground"]), (self.count("chunks"), [crate]))
        self.assert_agree(clients)
        self.await_tidiness()

    @thorough
    def test_a_base_begun_on_another_daemon_meanwhile_is_kept_on_all(self):
        one, two = self.start(), self.machine(OLD)
        clients = [self.viewer(one), self.viewer(two)]
        self.write(HIGHER)
        admin = self.freeze_reload(one, keep_edited=True)
        _, x, z = self.play(clients[1], two)
        at = x // 32, z // 32
        before = clients[1].snapshot(at)
        one.process.send_signal(signal.SIGCONT)
        report = admin.wait(admin.last_id)
        self.assertEqual((report["kept"], report["lost_ground"]), (1, []))
        self.assert_agree(clients, older=1)
        self.assertEqual(positions(clients[1].features[at]), positions(before))

    def test_apply_beside_daemons_lets_them_carry_on_and_then_takes_them_along(self):
        daemons = [self.machine(OLD), self.machine(OLD)]
        clients = [self.viewer(daemon) for daemon in daemons]
        self.await_running(2)
        self.write(HIGHER)
        apply = self.freeze_half_way(lambda: self.start_program("worldgen", "apply", self.world))
        crate, _, _ = self.play(clients[1], daemons[1])
        apply.send_signal(signal.SIGCONT)
        output = apply.communicate(timeout=postgres.PATIENCE_S)
        self.assertEqual(apply.returncode, 0, output)
        self.assertIn(f"{crate}: lost its ground", output[0])
        self.assertEqual(self.count("stored_chunks WHERE edition > 0"), 0)
        self.assert_agree(clients)

    def test_a_daemon_killed_half_way_changes_nothing_and_the_next_reload_cleans_up(self):
        doomed, two, three = self.machine(OLD), self.start(), self.machine(OLD)
        clients = [self.viewer(two), self.viewer(three)]
        doomed.file.write_text(HIGHER)
        self.freeze_reload(doomed, keep_edited=True)
        self.play(clients[1], three)
        doomed.kill()
        self.assert_agree(clients, 0)
        self.assertGreater(self.count(PREPARED), 0)
        self.write(ROCKS)
        clients[0].call("reload")
        self.assert_agree(clients)
        self.await_tidiness()
        self.assertEqual(self.count("stored_chunks"), self.count("chunks"))

    def test_a_second_reload_waits_for_the_first_and_then_has_its_turn(self):
        one, two = self.machine(OLD), self.start()
        clients = [self.viewer(one), self.viewer(two)]
        one.file.write_text(HIGHER)
        first = self.freeze_reload(one)
        self.write(ROCKS)
        second = two.client()
        second.send("reload")
        eventually(lambda: "waits for another program" in two.log(), "the second to wait")
        clients[1].edit(add())
        one.process.send_signal(signal.SIGCONT)
        self.assertTrue(first.wait(first.last_id)["ground_changed"])
        self.assertTrue(second.wait(second.last_id)["ground_changed"])
        self.assert_agree(clients, 2)

    @thorough
    def test_a_reload_that_has_lost_its_connection_does_not_carry_on(self):
        one, two = self.machine(OLD), self.start()
        clients = [self.viewer(one), self.viewer(two)]
        one.file.write_text(HIGHER)
        admin = self.freeze_reload(one)
        holders = "pg_locks WHERE classid = 1464296804 AND objid = hashtext(current_schema())::oid"
        self.sql(f"SELECT pg_terminate_backend(pid) FROM {holders}")
        eventually(lambda: self.count(holders) == 0, "the session to end")
        one.process.send_signal(signal.SIGCONT)
        with self.assertRaisesRegex(RpcError, "PostgreSQL"):
            admin.wait(admin.last_id)
        self.assert_agree(clients, 0)

    @thorough
    def test_a_daemon_that_cannot_follow_for_now_serves_and_stores_nothing_until_it_can(self):
        one, two = self.start(), self.machine(OLD, "--http", "127.0.0.1:0")
        clients = [self.viewer(one), self.viewer(two)]
        self.freeze_between_transactions(two.process)
        self.write(HIGHER)
        clients[0].call("reload")
        self.await_tidiness()
        stored = self.count("chunks")
        self.sql("ALTER TABLE own_seed RENAME TO hidden")
        two.process.send_signal(signal.SIGCONT)
        eventually(lambda: "cannot load the world's new definition" in two.log(), "the failure")
        self.assertEqual(fetch(two, "/healthz").status, 503)
        self.fails("busy", "new definition", two.client().call, "hello")
        self.fails("busy", "new definition", clients[1].view, 900, 0, 40)
        self.fails("busy", "", clients[1].call, "get_chunk", cx=50, cz=0)
        self.fails("busy", "", clients[1].edit, add(900, 0))
        self.assertEqual((self.count("chunks"), self.count("edits")), (stored, 0))
        self.sql("ALTER TABLE hidden RENAME TO own_seed")
        self.assert_agree(clients)
        self.assertEqual(fetch(two, "/healthz").status, 200)

    @thorough
    def test_a_pregen_that_is_overtaken_stores_no_old_chunk(self):
        self.tool("pregen", "--radius", 10)
        command = "worldgen", "pregen", self.world, "--radius", 3000, "--workers", 1
        pregen = self.freeze_after_commit("NEW.edition = 0", lambda: self.start_program(*command))
        self.write(HIGHER)
        self.tool("apply")
        stored = self.count("chunks")
        pregen.send_signal(signal.SIGCONT)
        self.assertIn("changed", pregen.communicate(timeout=postgres.PATIENCE_S)[1])
        self.assertEqual((pregen.returncode, self.count("chunks")), (1, stored))

    @thorough
    def test_chunks_and_edits_that_keep_coming_through_reloads_are_never_wrong_or_lost(self):
        daemons = [self.start(), self.machine(OLD), self.machine(OLD)]
        clients = [self.viewer(daemon, 40) for daemon in daemons]
        admin, walkers = daemons[0].client(), [daemon.client() for daemon in daemons[1:]]
        crates = []
        for count, text in enumerate([HIGHER, ROCKS]):
            self.write(text)
            reload = admin.send("reload")
            for step in range(8 * count, 8 * count + 8):
                for side, walker in zip((1, -1), walkers):
                    walker.call("view", position=[side * 32 * step, 0, 0], radius=20)
                    try:
                        crates.append(walker.edit(add(step, side), dig(step, side, depth=0.1))["ids"][0])
                    except RpcError as error:
                        self.assertEqual(error.code, "busy")
            admin.wait(reload)
            self.await_resets(clients, count + 1)
        for walker in walkers:
            walker.close()
        self.assert_agree(clients, 2)
        self.assertEqual(
            sorted(i for (i,) in self.sql("SELECT id FROM features WHERE rule IS NULL")), sorted(crates)
        )
