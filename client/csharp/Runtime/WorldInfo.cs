using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;

namespace Worldgen
{
    /// <summary>What the daemon says of its world, in the result of <c>hello</c>. It never changes.</summary>
    public sealed class WorldInfo
    {
        readonly Dictionary<string, Value> rules;

        internal WorldInfo(Value hello, Axes axes)
        {
            Hello = hello;
            Axes = axes;
            Epoch = hello["epoch"].AsString();
            Id = hello["world_id"].IsNil ? null : hello["world_id"].AsString();
            Role = hello["role"].AsString();
            ChunkSize = hello["chunk_size"].AsDouble();
            KeepMargin = hello["keep_margin"].AsDouble();
            HasTerrain = hello["terrain"].IsTrue;
            SeaLevel = hello["sea_level"].AsDoubleOrNull();
            Spawn = hello["spawn"].IsNil ? (Point?)null : axes.ReadPoint(hello["spawn"]);
            Places = hello["places"].IsNil ? Array.Empty<string>() : hello["places"].Select(name => name.AsString());
            SamplesPerSide = checked((int)Math.Round(ChunkSize / hello["sample_size"].AsDouble()) + 1);
            Biomes = hello["biomes"].Select(biome => new Biome(biome));
            Problems = hello["problems"].Select(line => line.AsString());
            RadiusLimit = hello["limits"]["radius"].AsDouble();
            RequestBytes = hello["limits"]["request_bytes"].AsLong();
            RequestDepth = hello["limits"]["request_depth"].AsLong();
            rules = hello["rules"].Entries.ToDictionary(rule => rule.Key, rule => rule.Value);
            if (SamplesPerSide < 2)
                throw new InvalidDataException("its chunks have no samples");
        }

        /// <summary>
        /// All of it, in the protocol's axes: <c>rules</c>, <c>meshes</c>, <c>limits</c> and the rest.
        /// </summary>
        public Value Hello { get; }

        public Axes Axes { get; }

        public string Epoch { get; }

        /// <summary>The same at all the daemons of a world. Null if it can have only one.</summary>
        internal string? Id { get; }

        /// <summary><c>viewer</c>, <c>editor</c> or <c>admin</c>.</summary>
        public string Role { get; }

        /// <summary>In metres.</summary>
        public double ChunkSize { get; }

        public bool HasTerrain { get; }

        public double? SeaLevel { get; }

        /// <summary>Where players start. Null if the world has no place named <c>spawn</c>.</summary>
        public Point? Spawn { get; }

        /// <summary>The names of the places that can be located. It is empty for the role viewer.</summary>
        public IReadOnlyList<string> Places { get; }

        /// <summary>By id.</summary>
        public IReadOnlyList<Biome> Biomes { get; }

        internal double KeepMargin { get; }

        internal int SamplesPerSide { get; }

        internal string[] Problems { get; }

        internal double RadiusLimit { get; }

        internal long RequestBytes { get; }

        internal long RequestDepth { get; }

        /// <summary>The chunk that a point is in. A chunk has the protocol's numbers in any axes.</summary>
        public (int Cx, int Cz) ChunkAt(Point point) =>
            ((int)Math.Floor(Axes.MirrorX(point.X) / ChunkSize), (int)Math.Floor(point.Z / ChunkSize));

        /// <summary>Null unless the feature's rule gives it settings.</summary>
        public LightSettings? LightOf(Feature light)
        {
            if (light.Rule == null || !rules.TryGetValue(light.Rule, out Value rule))
                return null;
            Value own = rule["lights"][light.Asset], settings = own.IsNil ? rule["light"] : own;
            return settings.IsNil ? null : new LightSettings(settings);
        }

        /// <summary>From <c>#rrggbb</c>.</summary>
        internal static Vector3 ReadColor(Value text)
        {
            int bits = int.Parse(text.AsString().TrimStart('#'), NumberStyles.HexNumber, CultureInfo.InvariantCulture);
            return new Vector3(bits >> 16 & 255, bits >> 8 & 255, bits & 255) / 255;
        }
    }

    public sealed class Biome
    {
        internal Biome(Value biome) => (Name, Color) = (biome["name"].AsString(), WorldInfo.ReadColor(biome["color"]));

        public string Name { get; }

        /// <summary>Red, green and blue in sRGB, from 0 to 1.</summary>
        public Vector3 Color { get; }
    }

    public sealed class LightSettings
    {
        internal LightSettings(Value light)
        {
            Color = WorldInfo.ReadColor(light["color"]);
            Intensity = light["intensity"].AsFloat();
            Range = light["range"].AsFloat();
            LowRange = light["low_range"].AsFloat();
            Flicker = light["flicker"].IsNil ? 0 : light["flicker"].AsFloat();
        }

        /// <summary>Red, green and blue in sRGB, from 0 to 1.</summary>
        public Vector3 Color { get; }

        public float Intensity { get; }

        /// <summary>In metres, in the high tier.</summary>
        public float Range { get; }

        /// <summary>In metres, in the low tier.</summary>
        public float LowRange { get; }

        /// <summary>How much of its intensity it may lose from moment to moment, from 0 to 1.</summary>
        public float Flicker { get; }
    }
}
