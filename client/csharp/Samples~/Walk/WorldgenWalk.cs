// This sample has not been run in Unity. It is only compiled, against a few declarations written to match Unity's.
#nullable disable
#pragma warning disable CS0649 // Unity assigns the serialized fields
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using UnityEngine;
using PlainVector = System.Numerics.Vector3;

namespace Worldgen.Samples
{
    /// <summary>Streams ground that can be walked on, and a stand-in for each feature, around a player.</summary>
    public sealed class WorldgenWalk : MonoBehaviour
    {
        [SerializeField, Tooltip("A daemon's HOST:PORT")] string address = "127.0.0.1:7460";
        [SerializeField, Tooltip("A bundle, named .bytes, to play in place of the address")] TextAsset bundle;
        [SerializeField, Tooltip("Leave it inactive: it is put on the ground once that is there")] Transform player;
        [SerializeField, Tooltip("With GPU instancing enabled")] Material material;

        readonly Dictionary<(int, int), MeshCollider> grounds = new();
        readonly Dictionary<(int, int), List<(Task<Mesh> Mesh, Matrix4x4[] Poses)>> props = new();
        readonly Dictionary<(string, string, string), Task<Mesh>> standIns = new();
        WorldgenHost host;
        WorldgenClient client;
        Vector3 viewedFrom;

        async void Start()
        {
            string save = Path.Combine(Application.persistentDataPath, "save.db");
            host = bundle == null ? null : WorldgenHost.Open(Value.Map(("db", save)), bundle.bytes);
            var options = new ClientOptions { Address = address, Host = host, Axes = Axes.Unity };
            client = await WorldgenClient.ConnectAsync(options);
            if (this == null) // Play was stopped meanwhile
            {
                client.Dispose();
                return;
            }
            client.ChunkChanged += Redraw;
            client.Reset += _ => standIns.Clear();
            client.Failed += Debug.LogException;
            if (client.World.Spawn is Point spawn)
                player.position = ToVector(spawn);
            await Look();
            Sample ground = (await client.SampleAsync(new[] { ToPoint(viewedFrom) }))[0];
            player.position = new Vector3(viewedFrom.x, (float)ground.Height + 2, viewedFrom.z);
            player.gameObject.SetActive(true);
        }

        void Update()
        {
            client?.Poll(TimeSpan.FromMilliseconds(2));
            if (client != null && Vector3.Distance(player.position, viewedFrom) > 4)
                _ = Look();
            foreach (var (mesh, poses) in props.Values.SelectMany(list => list))
            {
                if (mesh.IsCompletedSuccessfully)
                    Graphics.DrawMeshInstanced(mesh.Result, 0, material, poses);
            }
        }

        void OnDestroy()
        {
            client?.Dispose();
            host?.Dispose();
        }

        Task Look() => client.ViewAsync(new View
        {
            Position = ToPoint(viewedFrom = player.position),
            Radius = 128,
            NearRadius = 40,
            Layers = Layers.Default | Layers.Apron,
        });

        void Redraw(ChunkChange change)
        {
            var at = (change.Cx, change.Cz);
            if (change.GroundChanged && grounds.Remove(at, out MeshCollider old))
            {
                Destroy(old.sharedMesh);
                Destroy(old.gameObject);
            }
            props.Remove(at);
            if (change.After == null)
                return;
            if (change.GroundChanged && !change.After.Heights.IsEmpty)
                grounds[at] = MakeGround(change.After);
            props[at] = change.After.AllFeatures()
                .Select((feature, i) => (feature, Call: i / 1023)) // the most that one call draws
                .GroupBy(each => (Mesh: StandInOf(each.feature), each.Call), each => PoseOf(each.feature))
                .Select(group => (group.Key.Mesh, group.ToArray())).ToList();
        }

        MeshCollider MakeGround(Chunk chunk)
        {
            Vector3[] vertices = new Vector3[chunk.Heights.Length], normals = new Vector3[vertices.Length];
            var triangles = new int[chunk.IndexCount];
            chunk.GetVertices(MemoryMarshal.Cast<Vector3, PlainVector>(vertices.AsSpan()));
            chunk.GetNormals(MemoryMarshal.Cast<Vector3, PlainVector>(normals.AsSpan()));
            chunk.GetTriangles(triangles);
            var mesh = new Mesh { vertices = vertices, normals = normals, triangles = triangles };
            var ground = new GameObject($"Chunk {chunk.Cx}, {chunk.Cz}");
            ground.transform.position = ToVector(chunk.Corner);
            ground.AddComponent<MeshFilter>().sharedMesh = mesh;
            ground.AddComponent<MeshRenderer>().sharedMaterial = material;
            var collider = ground.AddComponent<MeshCollider>();
            collider.sharedMesh = mesh;
            return collider;
        }

        Task<Mesh> StandInOf(Feature feature)
        {
            var key = (feature.Asset, feature.Kind, feature.Rule);
            return standIns.TryGetValue(key, out var known) ? known : standIns[key] = MakeStandIn(feature);
        }

        async Task<Mesh> MakeStandIn(Feature feature)
        {
            TriangleMesh shape = (await client.StandInAsync(feature.Asset, feature.Kind, feature.Rule)).Lods[0];
            var mesh = new Mesh
            {
                vertices = MemoryMarshal.Cast<PlainVector, Vector3>(shape.Positions).ToArray(),
                colors = Array.ConvertAll(shape.Colors.ToArray(), rgb => new Color(rgb.X, rgb.Y, rgb.Z)),
                triangles = Enumerable.Range(0, shape.Positions.Length).ToArray(),
            };
            mesh.RecalculateNormals();
            return mesh;
        }

        static Matrix4x4 PoseOf(Feature feature)
        {
            var turn = new Quaternion(feature.Rotation.X, feature.Rotation.Y, feature.Rotation.Z, feature.Rotation.W);
            return Matrix4x4.TRS(ToVector(feature.Position), turn.normalized, Vector3.one * feature.Scale);
        }

        static Vector3 ToVector(Point point) => new((float)point.X, (float)point.Y, (float)point.Z);

        static Point ToPoint(Vector3 vector) => new(vector.x, vector.y, vector.z);
    }
}
