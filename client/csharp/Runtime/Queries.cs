using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading;
using System.Threading.Tasks;

namespace Worldgen
{
    // The methods that a game asks most, in the client's axes. CallAsync reaches the rest.
    public sealed partial class WorldgenClient
    {
        /// <summary>The ground at each point, whose own height does not count.</summary>
        public Task<IReadOnlyList<Sample>> SampleAsync(
            IEnumerable<Point> points, CancellationToken cancellation = default) =>
            Call<IReadOnlyList<Sample>>(
                "sample",
                Value.Map(("points", Value.List(points.Select(axes.Write)))),
                reply => reply["biomes"].Items.Select((_, i) => new Sample(reply, i, axes)).ToArray(),
                cancellation);

        /// <summary>The first surface of terrain, a structure or a mesh on a ray, or null. It ignores props.</summary>
        public Task<Hit?> RaycastAsync(
            Point origin, Vector3 direction, double? maxDistance = null, CancellationToken cancellation = default) =>
            Call(
                "raycast",
                Value.Map(("origin", axes.Write(origin)), ("direction", axes.Write(direction)),
                    ("max_distance", new Value(maxDistance))),
                reply => reply["hit"].IsTrue ? new Hit(reply, axes) : null,
                cancellation);

        /// <summary>
        /// Stored features, held or not, nearest first. The filter is a map that may have <c>rule</c>, <c>asset</c>,
        /// <c>kind</c> and <c>limit</c>.
        /// </summary>
        public Task<FindResult> FindAsync(
            Point position, double radius, Value filter = default, CancellationToken cancellation = default) =>
            Call(
                "find",
                filter.With("position", axes.Write(position)).With("radius", radius),
                reply => new FindResult(ReadFeatures(reply), reply["more"].IsTrue),
                cancellation);

        /// <summary>The nearest places, buildings or points in a biome that have this name, nearest first.</summary>
        public Task<IReadOnlyList<Located>> LocateAsync(
            LocateKind what, string name, Point from, int count = 1, double? maxDistance = null,
            CancellationToken cancellation = default) =>
            Call<IReadOnlyList<Located>>(
                "locate",
                Value.Map((what.ToString().ToLowerInvariant(), name), ("from", axes.Write(from)), ("count", count),
                    ("max_distance", new Value(maxDistance))),
                reply => reply["found"].Select(found => new Located(found, axes)),
                cancellation);

        /// <summary>Those of the features that exist now, held or not, in the order asked.</summary>
        public Task<IReadOnlyList<Feature>> GetAsync(
            IEnumerable<string> ids, CancellationToken cancellation = default) =>
            Call<IReadOnlyList<Feature>>(
                "get", Value.Map(("ids", Value.List(ids.Select(id => (Value)id)))), ReadFeatures, cancellation);

        /// <summary>A simple shape for an asset that has no model yet. Keep it until a reset.</summary>
        public Task<StandIn> StandInAsync(
            string asset, string? kind = null, string? rule = null, CancellationToken cancellation = default) =>
            Call("stand_in", Value.Map(("asset", asset), ("kind", kind), ("rule", rule)),
                reply => new StandIn(reply, axes), cancellation);

        /// <summary>
        /// All of one of the world's meshes, in its own space. <see cref="WorldInfo.Hello"/> says where it stands.
        /// </summary>
        public Task<TriangleMesh> MeshAsync(string name, CancellationToken cancellation = default) =>
            Start<TriangleMesh>(promise => new MeshDownload(session, name, promise).Next(), cancellation);

        Feature[] ReadFeatures(Value reply) => reply["features"].Select(map => new Feature(map, axes));
    }
}
