using System;
using System.Collections.Generic;
using System.IO;

namespace Worldgen
{
    /// <summary>Asks for a mesh's triangles, a reply's worth at a time.</summary>
    sealed class MeshDownload
    {
        const int TriangleBytes = 36;

        readonly Session session;
        readonly string name;
        readonly Promise<TriangleMesh> promise;
        readonly List<byte> corners = new();
        string? geometry; // of what has come so far

        public MeshDownload(Session session, string name, Promise<TriangleMesh> promise) =>
            (this.session, this.name, this.promise) = (session, name, promise);

        public Request Next() =>
            new Request(
                "mesh", Value.Map(("name", name), ("first", corners.Count / TriangleBytes)), Received, promise.Reject)
            {
                Cancellation = promise.Cancellation,
            };

        void Received(Value reply)
        {
            WorldInfo world = session.World!;
            Value mesh = world.Hello["meshes"][name];
            if (corners.Count > 0 && geometry != mesh["geometry"].AsString())
                corners.Clear(); // a reload has changed it
            else if (reply["corners"].Bytes.Length > 0 || mesh["triangles"].AsLong() == 0)
                corners.AddRange(reply["corners"].Bytes);
            else
                throw new InvalidDataException("it has fewer triangles than it said");
            geometry = mesh["geometry"].AsString();
            if (corners.Count / TriangleBytes < mesh["triangles"].AsLong())
                session.Send(Next());
            else
                promise.Resolve(new TriangleMesh(corners.ToArray(), Array.Empty<byte>(), world.Axes));
        }
    }
}
