using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;

namespace Worldgen
{
    /// <summary>Untouched features of one asset, a row for each, ready for instancing. It never changes.</summary>
    public sealed class Batch
    {
        readonly string prefix;
        readonly Point origin;
        byte[] keys, positions, rotations, scales; // replaced only in a copy that nobody has seen yet

        /// <summary>It takes the map's columns for its own.</summary>
        internal Batch(Value map, int cx, int cz, Point origin, Axes axes)
        {
            Rule = map["rule"].AsString();
            Asset = map["asset"].AsString();
            Kind = map["kind"].AsString();
            (Cx, Cz, this.origin) = (cx, cz, origin);
            prefix = map["prefix"].AsString();
            (keys, scales) = (map["keys"].Bytes, map["scales"].Bytes);
            (positions, rotations) = (map["positions"].Bytes, map["rotations"].Bytes);
            if (scales.Length != 4 * Count || positions.Length != 12 * Count || rotations.Length != 16 * Count)
                throw new InvalidDataException($"the columns of a batch of {Asset} differ in length");
            axes.Mirror(Bin.Of<Vector3>(positions));
            axes.Mirror(Bin.Of<Quaternion>(rotations));
        }

        public string Rule { get; }

        public string Asset { get; }

        /// <summary>As in <see cref="Feature.Kind"/>.</summary>
        public string Kind { get; }

        /// <summary>With <see cref="Cz"/>, the chunk that its rows belong to, even in a tile.</summary>
        public int Cx { get; }

        public int Cz { get; }

        public int Count => keys.Length / 4;

        /// <summary>From the <see cref="Land.Corner"/> of its chunk or tile.</summary>
        public ReadOnlySpan<Vector3> Positions => Bin.Of<Vector3>(positions);

        public ReadOnlySpan<Quaternion> Rotations => Bin.Of<Quaternion>(rotations);

        public ReadOnlySpan<float> Scales => Bin.Of<float>(scales);

        Span<uint> Keys => Bin.Of<uint>(keys);

        public Feature FeatureAt(int row) => new Feature(
            this,
            IdAt(row),
            origin + Bin.Of<Vector3>(positions)[row],
            Bin.Of<Quaternion>(rotations)[row],
            Bin.Of<float>(scales)[row]);

        internal IEnumerable<Feature> Features() => Enumerable.Range(0, Count).Select(FeatureAt);

        /// <summary>-1 if there is none.</summary>
        internal int RowOf(string id)
        {
            if (!id.StartsWith(prefix, StringComparison.Ordinal))
                return -1;
            if (!uint.TryParse(id.AsSpan(prefix.Length), NumberStyles.None, CultureInfo.InvariantCulture, out uint key))
                return -1;
            int row = Keys.IndexOf(key);
            return row >= 0 && IdAt(row) == id ? row : -1;
        }

        /// <summary>Itself, if it has none of them.</summary>
        internal Batch Without(IEnumerable<string> ids)
        {
            var rows = new HashSet<int>(ids.Select(RowOf).Where(row => row >= 0));
            if (rows.Count == 0)
                return this;
            var copy = (Batch)MemberwiseClone();
            (copy.keys, copy.scales) = (Without(keys, 4, rows), Without(scales, 4, rows));
            (copy.positions, copy.rotations) = (Without(positions, 12, rows), Without(rotations, 16, rows));
            return copy;
        }

        /// <summary>With the new heights of its rows, which are by prefix and key. Itself, if there are none.</summary>
        internal Batch Lifted(Dictionary<string, Dictionary<uint, float>> lifted)
        {
            if (!lifted.TryGetValue(prefix, out var heights))
                return this;
            var copy = (Batch)MemberwiseClone();
            copy.positions = (byte[])positions.Clone();
            Span<Vector3> moved = Bin.Of<Vector3>(copy.positions);
            for (int row = 0; row < Count; row++)
            {
                if (heights.TryGetValue(Keys[row], out float y))
                    moved[row].Y = y;
            }
            return copy;
        }

        string IdAt(int row) => prefix + Keys[row].ToString(CultureInfo.InvariantCulture);

        byte[] Without(byte[] column, int rowBytes, HashSet<int> rows)
        {
            var kept = new byte[(Count - rows.Count) * rowBytes];
            for (int from = 0, to = 0; from < Count; from++)
            {
                if (!rows.Contains(from))
                    Buffer.BlockCopy(column, from * rowBytes, kept, to++ * rowBytes, rowBytes);
            }
            return kept;
        }
    }
}
