"""Views, and the chunks, drops and readies that follow them."""

import socket

from harness import DEMO, WorldTest, add, chunks_in, disc, distance_to, eventually, numbers


class Stream(WorldTest):
    def test_a_walker_in_the_demo_holds_exactly_what_it_should(self):
        self.write(DEMO)
        client = self.serve().client()
        hello = client.call("hello", protocol=1)
        size, margin = hello["chunk_size"], hello["keep_margin"]
        self.assertLessEqual(margin, size)
        held, dropped = set(), 0
        for step, radius in enumerate([0, 40, 90, 150, 150, 100, 30, 0, 64, 120, 10]):
            x, z = step * 37.5 - 150, 80 - step * 21
            events = client.view(x, z, radius)
            kept = held & disc(x, z, radius + margin, size)
            dropped += len(held - kept)
            held = kept | disc(x, z, radius, size)
            self.assertEqual(set(client.chunks), held)
            self.assertCountEqual(chunks_in(events), held - kept)
        self.assertGreater(dropped, 100)
        self.assertTrue(any(client.features.values()))

    def test_pacing_across_a_border_sends_nothing_after_the_first_crossing(self):
        client = self.serve().client()
        client.view(31, 16, 64)
        self.assertTrue(chunks_in(client.view(33, 16, 64)))
        for x in [31, 33] * 5:
            self.assertEqual([name for name, _ in client.view(x, 16, 64)], ["ready"])

    def test_chunks_come_nearest_first(self):
        client = self.serve("--workers", 4).client()
        distances = [distance_to(at, -70, 45) for at in chunks_in(client.view(-70, 45, 250))]
        self.assertEqual(len(distances), len(disc(-70, 45, 250)))
        self.assertEqual(distances, sorted(distances))

    def test_more_layers_resend_and_fewer_do_not(self):
        client = self.serve().client()
        client.view(16, 16, 1, layers=["terrain"])
        self.assertEqual(len(numbers("f", client.chunks[0, 0]["heights"])), 33 * 33)
        self.assertFalse({"batches", "biome_ids"} & set(client.chunks[0, 0]))
        client.edit(add())
        self.assertNotIn("delta", dict(client.events))
        self.assertEqual(chunks_in(client.view(16, 16, 1, layers=["terrain", "features"])), [(0, 0)])
        self.assertEqual(client.chunks[0, 0]["features"][0]["asset"], "crate")
        self.assertEqual(chunks_in(client.view(16, 16, 1, layers=["features"])), [])

    def test_a_chunk_has_the_layers_of_all_its_viewers(self):
        client = self.serve().client()
        client.view(16, 16, 1, viewer=1, layers=["terrain"])
        client.view(16, 16, 1, viewer=2, layers=["biomes"])
        self.assertLessEqual({"heights", "biome_ids", "biome_weights"}, set(client.chunks[0, 0]))
        self.assertNotIn("batches", client.chunks[0, 0])

    def test_what_a_view_leaves_out_stays_as_it_was(self):
        client = self.serve().client()
        client.view(500, 500, 40, layers=["features"])
        client.wait_ready(client.call("view", position=[0, 0, 0])["seq"])
        self.assertEqual(set(client.chunks), disc(0, 0, 40))
        client.wait_ready(client.call("view", radius=80)["seq"])
        self.assertEqual(set(client.chunks), disc(0, 0, 80))
        self.assertFalse(any("heights" in chunk for chunk in client.chunks.values()))

    def test_many_viewers_share_one_connection_and_get_each_chunk_once(self):
        client = self.serve().client()
        places = {viewer: (viewer % 20 * 45, viewer // 20 * 45) for viewer in range(200)}
        requests = {
            v: client.send("view", viewer=v, position=[x, 0, z], radius=50) for v, (x, z) in places.items()
        }
        for viewer, request in requests.items():
            client.wait_ready(client.wait(request)["seq"], viewer)
        self.assertCountEqual(chunks_in(client.events), set().union(*(disc(*p, 50) for p in places.values())))
        for viewer in range(1, 200):
            client.call("unview", viewer=viewer)
        self.assertTrue(disc(0, 0, 50) <= set(client.chunks) <= disc(0, 0, 82))
        client.call("unview")
        self.assertEqual(client.chunks, {})

    def test_the_last_of_a_burst_of_views_is_served_whole(self):
        client = self.serve("--cache-mb", 0).client()
        requests = [client.send("view", position=[i * 900, 0, 0], radius=100) for i in range(50)]
        client.wait_ready(client.wait(requests[-1])["seq"])
        self.assertEqual(set(client.chunks), disc(49 * 900, 0, 100))

    def test_the_edge_of_the_world_streams(self):
        client = self.serve().client()
        client.view(-9_999_900, 9_999_900, 64)
        self.assertEqual(set(client.chunks), disc(-9_999_900, 9_999_900, 64))
        client.view(10_000_000, -10_000_000, 64)
        self.assertIn((312_499, -312_500), client.chunks)

    def test_a_client_that_shuts_its_sending_side_gets_what_it_is_owed(self):
        client = self.serve().client()
        view = client.send("view", position=[0, 0, 0], radius=200)
        edit = client.send("edit", ops=[add()])
        client.socket.shutdown(socket.SHUT_WR)
        client.wait_closed()
        self.assertEqual(client.ready, {0: client.wait(view)["seq"]})
        self.assertEqual(client.wait(edit)["rev"], 1)
        self.assertEqual(set(client.chunks), disc(0, 0, 200))

    def test_clients_that_leave_in_mid_stream_leave_nothing_behind(self):
        daemon = self.serve()
        for i in range(30):
            client = daemon.client()
            client.send("find", position=[0, 0, 0], radius=100)
            client.send("get_chunk", cx=-i, cz=500)
            client.call("view", position=[i * 3000, 0, 0], radius=1000)
            client.close()
        admin = daemon.client()
        eventually(lambda: admin.stat("connections") == 1 and admin.stat("jobs") == 0, "an idle daemon")
        self.assertEqual(admin.stat("viewers"), 0)
