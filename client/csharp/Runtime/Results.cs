using System;
using System.Collections.Generic;
using System.Numerics;

namespace Worldgen
{
    public sealed class EditResult
    {
        internal EditResult(Value reply) =>
            (Rev, Ids) = (reply["rev"].AsLong(), reply["ids"].Select(id => id.AsString()));

        public long Rev { get; }

        /// <summary>One for each op.</summary>
        public IReadOnlyList<string> Ids { get; }
    }

    public sealed class FindResult
    {
        internal FindResult(Feature[] features, bool more) => (Features, More) = (features, more);

        public IReadOnlyList<Feature> Features { get; }

        /// <summary>True if the limit cut the list short.</summary>
        public bool More { get; }
    }

    /// <summary>What <see cref="WorldgenClient.LocateAsync"/> looks for.</summary>
    public enum LocateKind { Place, Structure, Biome }

    /// <summary>A place, a building or a point in a biome.</summary>
    public sealed class Located
    {
        internal Located(Value found, Axes axes)
        {
            Value way = found["direction"];
            Name = found["name"].AsString();
            Position = axes.ReadPoint(found["position"]);
            Distance = found["distance"].AsDouble();
            Radius = found["radius"].AsDoubleOrNull() ?? 0;
            Direction = way.IsNil ? Vector3.Zero : axes.ReadDirection(Value.List(way[0], 0, way[1]));
            Id = found["id"].AsStringOrNull();
        }

        public string Name { get; }

        public Point Position { get; }

        public double Distance { get; }

        /// <summary>Of a circle that holds it; 0 for a biome.</summary>
        public double Radius { get; }

        /// <summary>The way that its front faces; zero for a biome.</summary>
        public Vector3 Direction { get; }

        /// <summary>Of one of a building's pieces, or null.</summary>
        public string? Id { get; }
    }

    /// <summary>The ground at one point.</summary>
    public sealed class Sample
    {
        internal Sample(Value reply, int index, Axes axes)
        {
            Biomes = reply["biomes"][index];
            Height = reply["heights"].IsNil ? 0 : reply["heights"][index].AsDouble();
            Normal = reply["normals"].IsNil ? Vector3.UnitY : axes.ReadDirection(reply["normals"][index]);
            Water = reply["water"].IsNil || reply["water"][index].IsNil ? null : reply["water"][index].AsDouble();
        }

        /// <summary>0 in a world without terrain.</summary>
        public double Height { get; }

        public Vector3 Normal { get; }

        /// <summary>The level of the river, lake or sea above it; null where it is dry.</summary>
        public double? Water { get; }

        /// <summary>A map from name to weight, heaviest first.</summary>
        public Value Biomes { get; }
    }

    /// <summary>Where a ray has met a surface.</summary>
    public sealed class Hit
    {
        internal Hit(Value reply, Axes axes)
        {
            Distance = reply["distance"].AsDouble();
            Position = axes.ReadPoint(reply["position"]);
            Normal = axes.ReadDirection(reply["normal"]);
            Surface = reply["surface"].AsString();
            Target = reply["target"].AsString();
            Kind = reply["kind"].AsStringOrNull();
        }

        public double Distance { get; }

        public Point Position { get; }

        public Vector3 Normal { get; }

        /// <summary><c>floor</c>, <c>wall</c> or <c>ceiling</c>.</summary>
        public string Surface { get; }

        /// <summary><c>terrain</c>, or the name of the structure or mesh.</summary>
        public string Target { get; }

        /// <summary>A piece's class, or null.</summary>
        public string? Kind { get; }
    }

    /// <summary>Triangles that face outwards in the client's axes, with three corners each and no indices.</summary>
    public sealed class TriangleMesh
    {
        readonly byte[] positions, colors;

        /// <summary>It takes the columns for its own.</summary>
        internal TriangleMesh(byte[] positions, byte[] colors, Axes axes)
        {
            (this.positions, this.colors) = (positions, colors);
            axes.Mirror(Bin.Of<Vector3>(positions));
            axes.Rewind(Bin.Of<Vector3>(positions));
            axes.Rewind(Bin.Of<Vector3>(colors));
        }

        public ReadOnlySpan<Vector3> Positions => Bin.Of<Vector3>(positions);

        /// <summary>Linear red, green and blue for each corner. Only a stand-in's details have them.</summary>
        public ReadOnlySpan<Vector3> Colors => Bin.Of<Vector3>(colors);
    }

    /// <summary>A placeholder for a model, around the feature's pivot.</summary>
    public sealed class StandIn
    {
        internal StandIn(Value reply, Axes axes)
        {
            Lods = reply["lods"].Select(mesh => new TriangleMesh(mesh["positions"].Bytes, mesh["colors"].Bytes, axes));
            Solids = reply["solids"].Select(solid => new TriangleMesh(solid.Bytes, Array.Empty<byte>(), axes));
            Bulb = axes.ReadDirection(reply["bulb"]);
        }

        /// <summary>Fine, coarse, and an outline for very far away.</summary>
        public IReadOnlyList<TriangleMesh> Lods { get; }

        /// <summary>What a body bumps into. Each is closed and convex.</summary>
        public IReadOnlyList<TriangleMesh> Solids { get; }

        /// <summary>Where a light shines from.</summary>
        public Vector3 Bulb { get; }
    }
}
