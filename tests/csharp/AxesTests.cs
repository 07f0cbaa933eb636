using System;
using System.Linq;
using System.Numerics;

namespace Worldgen.Tests
{
    static class AxesTests
    {
        static readonly Axes[] Both = { Axes.RightHanded, Axes.Unity };

        public static void UnitySeesTheMirrorImageOfEveryPose(Stage stage)
        {
            WorldgenClient plain = stage.Serve().Connect().Viewing(20, new Point(100, 0, -40));
            plain.Edit(Op.Add("crate", new Point(101, 2, -43))
                .WithRotation(Quaternion.CreateFromYawPitchRoll(1, 2, 3)));
            WorldgenClient unity = InUnity(stage).Viewing(20, new Point(-100, 0, -40));
            Check.Equal((3, -2), unity.World.ChunkAt(new Point(-100, 0, -40)));
            Check.That(plain.Chunks[(3, -2)].Features.Count == 1
                && plain.Chunks[(3, -2)].Batches.Count == 3, "there is much to compare");
            var arm = new Vector3(1, 2, 3);
            foreach (Feature feature in plain.Chunks[(3, -2)].AllFeatures())
            {
                Feature twin = unity.Chunks[(3, -2)].FindFeature(feature.Id)!;
                Point hand = feature.Position + Vector3.Transform(arm, feature.Rotation);
                Point twinsHand = twin.Position + Vector3.Transform(Mirrored(arm), twin.Rotation);
                Check.Near(0, (twinsHand - new Point(-hand.X, hand.Y, hand.Z)).Length());
            }
        }

        public static void WhatUnitySendsIsMirrored(Stage stage)
        {
            WorldgenClient plain = stage.Serve().Connect(), unity = InUnity(stage);
            string id =
                unity.Edit(Op.Add("crate", new Point(5, 6, 7)).WithRotation(new Quaternion(0.5f, 0.5f, 0.5f, 0.5f)));
            Check.Equal(new Point(-5, 6, 7), plain.Get(id).Position);
            Check.Equal(new Quaternion(0.5f, -0.5f, -0.5f, 0.5f), plain.Get(id).Rotation);
            Check.Equal(id, unity.Wait(unity.FindAsync(new Point(5, 0, 7), 1, Value.Map(("asset", "crate"))))
                .Features.Single().Id);
            unity.Edit(Op.Flatten(Area.Box(new Point(20, 0, 9), new Point(10, 0, 1)), 90),
                Op.Flatten(Area.Circle(new Point(50, 0, 0), 3), 80));
            Check.Near(90, plain.HeightAt(new Point(-15, 0, 5)), 0.002);
            Check.Near(80, plain.HeightAt(new Point(-50, 0, 0)), 0.002);
            Check.Near(80, unity.HeightAt(new Point(50, 0, 0)), 0.002);
            var down = new Vector3(1, -2, 0);
            Hit hit = plain.Wait(plain.RaycastAsync(new Point(9, 60, 40), down))!;
            Hit twin = unity.Wait(unity.RaycastAsync(new Point(-9, 60, 40), Mirrored(down)))!;
            Check.Equal((hit.Distance, -hit.Position.X, Mirrored(hit.Normal), "terrain"),
                (twin.Distance, twin.Position.X, twin.Normal, twin.Target));
            Check.Equal(null, unity.Wait(unity.RaycastAsync(new Point(-9, 60, 40), down, hit.Distance / 100)));
        }

        public static void TheGroundsTrianglesFaceUpAndLieWhereTheDaemonSamples(Stage stage)
        {
            stage.Serve();
            foreach (Axes axes in Both)
            {
                WorldgenClient client = stage.Connect(options => options.Axes = axes).Viewing(1, new Point(70, 0, 40));
                Chunk chunk = client.Chunks.Values.Single();
                Vector3[] vertices = Vertices(chunk), normals = Normals(chunk);
                var indices = new int[chunk.IndexCount];
                chunk.GetTriangles(indices);
                Vector3[] corners = Array.ConvertAll(indices, i => vertices[i]);
                Point[] middles = Enumerable.Range(0, corners.Length / 3)
                    .Select(i => chunk.Corner + (corners[3 * i] + corners[3 * i + 1] + corners[3 * i + 2]) / 3)
                    .ToArray();
                var samples = client.Wait(client.SampleAsync(middles));
                Check.Equal(2048, middles.Distinct().Count());
                for (int i = 0; i < middles.Length; i++)
                {
                    Check.Equal((chunk.Cx, chunk.Cz), client.World.ChunkAt(middles[i]));
                    Check.Near(samples[i].Height, middles[i].Y, 1e-4);
                    Check.Near(1, Vector3.Dot(samples[i].Normal, Vector3.Normalize(Facing(corners, i))), 1e-4);
                    Check.Near(1, Vector3.Dot(samples[i].Normal, normals[indices[3 * i]]), 0.02);
                }
                Check.Throws<ArgumentException>("1089 are needed", () => chunk.GetVertices(new Vector3[5]));
            }
        }

        public static void NormalsMatchAcrossABorderAfterADig(Stage stage)
        {
            WorldgenClient client = InUnity(stage.Serve()).Viewing(1);
            client.Edit(Op.Raise(Area.Circle(new Point(1, 0, 1), 2), -5).With("falloff", 3));
            Vector3[] middle = Normals(client.Chunks[(0, 0)]), beside = Normals(client.Chunks[(-1, 0)]), behind =
                Normals(client.Chunks[(0, -1)]);
            for (int i = 0; i < 33; i++)
                Check.Equal((middle[33 * i], middle[i]), (beside[33 * i + 32], behind[33 * 32 + i]));
        }

        public static void TheSpawnAndWhatIsLocatedAreMirrored(Stage stage)
        {
            const string Places = "places: {spawn: {at: [5, 7]}, keep: {at: [400, 7], yaw: 90}}";
            stage.Write("world.yaml", "terrain: {height: 0}\n" + Places);
            WorldgenClient client = InUnity(stage.Serve());
            Check.Equal(client.World.Spawn, (Point?)new Point(-5, 0, 7));
            Check.That(client.World.Places.Contains("keep"), "it has the names");
            Located keep = client.Wait(client.LocateAsync(LocateKind.Place, "keep", new Point(-100, 0, 7))).Single();
            Check.Equal((keep.Position, keep.Distance, keep.Direction), (new Point(-400, 0, 7), 300.0, -Vector3.UnitX));
        }

        public static void ARiversSurfaceFacesUpAtItsLevelAndFlowsDownstream(Stage stage)
        {
            stage.Write("world.yaml", "terrain: {height: 200, noise: {wavelength: 4000}, sea_level: 40, rivers: {}}");
            WorldgenClient client = InUnity(stage.Serve());
            Value around = Value.Map(("center", Value.List(0, 0)), ("radius", 4000));
            Value line = client.Wait(client.CallAsync("paths", around))["paths"].Items
                .Where(path => path["end"].AsString() == "river" && path["points"].Items.Count > 3)
                .OrderBy(path => path["widths"][0].AsDouble()).Last()["points"];
            Point at = Axes.Unity.ReadPoint(line[1]);
            client.Wait(client.ViewAsync(new View { Position = at, Radius = 1 }));
            Chunk chunk = client.Chunks[client.World.ChunkAt(at)];
            var corners = new Vector3[chunk.IndexCount];
            int count = chunk.GetWater(corners);
            Check.That(count > 0, "it is wet");
            for (int i = 0; i < count; i += 3)
                Check.That(Vector3.Cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i]).Y > 0, "faces up");
            Vector3 nearest = corners.Take(count).OrderBy(corner => (chunk.Corner + corner - at).Length()).First();
            Sample there = client.Wait(client.SampleAsync(new[] { chunk.Corner + nearest }))[0];
            Check.Near(there.Water!.Value, nearest.Y);
            int sample = Array.FindIndex(Vertices(chunk), vertex => (vertex.X, vertex.Z) == (nearest.X, nearest.Z));
            Vector3 downstream = Vector3.Normalize(Axes.Unity.ReadPoint(line[2]) - at);
            Check.That(Vector3.Dot(Vector3.Normalize(chunk.FlowAt(sample)), downstream) > 0.7, "it flows downstream");
        }

        public static void ATilesVerticesLieOnTheGround(Stage stage)
        {
            WorldgenClient client = InUnity(stage.Serve());
            client.Wait(client.ViewAsync(new View { Position = default(Point), Radius = 16, Horizon = 600 }));
            var (cx, cz) = client.World.ChunkAt(new Point(400, 0, -300));
            Tile tile = client.TileOver(cx, cz)!;
            Check.That(tile.Level > 0 && tile.Corner.X >= 400
                && tile.Corner.X - tile.Side <= 400, "the tile lies over the point");
            Point vertex = tile.Corner + Vertices(tile)[100];
            Check.Near(client.HeightAt(vertex), vertex.Y);
            Check.That(Normals(tile).All(normal => normal.Y > 0.3), "its normals point up, without an apron");
            Check.Equal(null, client.TileOver(1 << 22, 0));
        }

        public static void StandInsFaceOutwardsAndKeepTheirColours(Stage stage)
        {
            WorldgenClient plain = stage.Serve().Connect(), unity = InUnity(stage);
            StandIn original = plain.Wait(plain.StandInAsync("oak")), twin =
                unity.Wait(unity.StandInAsync("oak", "prop", "tree"));
            Vector3[] solid = twin.Solids[0].Positions.ToArray();
            Vector3 middle = solid.Aggregate(Vector3.Add) / solid.Length;
            for (int i = 0; i < solid.Length / 3; i++)
                Check.That(Vector3.Dot(Facing(solid, i), solid[3 * i] - middle) > 0, "a solid faces outwards");
            var expected = original.Lods[0].Positions.ToArray().Select(Mirrored)
                .Zip(original.Lods[0].Colors.ToArray(), ValueTuple.Create);
            var actual = twin.Lods[0].Positions.ToArray().Zip(twin.Lods[0].Colors.ToArray(), ValueTuple.Create)
                .ToHashSet();
            Check.That(actual.Count > 20 && actual.SetEquals(expected), "each corner has its colour");
        }

        public static void AMeshOfSeveralRepliesComesWholeAndFacesUp(Stage stage)
        {
            const int Triangles = 20_000;
            stage.Write("floor.obj", string.Concat(Enumerable.Range(0, Triangles)
                .Select(i => (X: i % 100 + 1, Z: i / 100))
                .Select(at => $"v {at.X} 0 {at.Z}\nv {at.X} 0 {at.Z + 1}\nv {at.X + 1} 0 {at.Z}\nf -3 -2 -1\n")));
            stage.Write("world.yaml", "meshes: {floor: {file: floor.obj}}");
            WorldgenClient client = InUnity(stage.Serve());
            Vector3[] corners = client.Wait(client.MeshAsync("floor")).Positions.ToArray();
            Check.Equal(Triangles, Enumerable.Range(0, corners.Length / 3)
                .Select(i => corners[3 * i] + corners[3 * i + 1] + corners[3 * i + 2]).Distinct().Count());
            Check.That(Enumerable.Range(0, Triangles)
                .All(i => Facing(corners, i).Y > 0 && corners[3 * i].X < 0), "it is mirrored, and faces up");
            Check.Fails("not_found", "roof", () => client.Wait(client.MeshAsync("roof")));
        }

        static WorldgenClient InUnity(Stage stage) => stage.Connect(options => options.Axes = Axes.Unity);

        static Vector3 Mirrored(Vector3 vector) => new Vector3(0 - vector.X, vector.Y, vector.Z);

        /// <summary>
        /// The same formula gives the front in either hand: anticlockwise in glTF, and clockwise in Unity.
        /// </summary>
        static Vector3 Facing(Vector3[] corners, int triangle) =>
            Vector3.Cross(
                corners[3 * triangle + 1] - corners[3 * triangle], corners[3 * triangle + 2] - corners[3 * triangle]);

        static Vector3[] Vertices(Land land)
        {
            var vertices = new Vector3[land.Heights.Length];
            land.GetVertices(vertices);
            return vertices;
        }

        static Vector3[] Normals(Land land)
        {
            var normals = new Vector3[land.Heights.Length];
            land.GetNormals(normals);
            return normals;
        }
    }
}
