using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Worldgen
{
    /// <summary>What an edit has done to one chunk.</summary>
    sealed class ChunkDelta
    {
        public ChunkDelta(long rev, Value part, WorldInfo world)
        {
            Rev = rev;
            At = (part["cx"].AsInt(), part["cz"].AsInt());
            Upserts = part["upsert"].Select(map => new Feature(map, world.Axes));
            Ids = new HashSet<string>(part["remove"].Select(id => id.AsString()));
            Ids.UnionWith(Upserts.Select(feature => feature.Id));
            Ground = part["ground"].IsNil ? null : new GroundPatch(part["ground"], world.SamplesPerSide);
        }

        public long Rev { get; }

        public (int, int) At { get; }

        public Feature[] Upserts { get; }

        /// <summary>All that is removed or replaced.</summary>
        public HashSet<string> Ids { get; }

        public GroundPatch? Ground { get; }
    }

    /// <summary>What a sculpt has done to a block of a chunk's samples, which may reach into the apron.</summary>
    sealed class GroundPatch
    {
        readonly int firstColumn, firstRow, columns;
        readonly byte[] heights;

        public GroundPatch(Value ground, int samples)
        {
            (firstColumn, firstRow) = (ground["first"][0].AsInt(), ground["first"][1].AsInt());
            columns = ground["size"][0].AsInt();
            long rows = ground["size"][1].AsInt();
            heights = ground["heights"].Bytes;
            bool fits = columns > 0 && Math.Min(firstColumn, firstRow) >= -1
                && Math.Max((long)firstColumn + columns, firstRow + rows) <= samples + 1;
            if (heights.Length != 4 * rows * columns || (heights.Length > 0 && !fits))
                throw new InvalidDataException("a delta's ground does not fit its chunk");
            foreach (Value lifted in ground["lifted"].Items)
            {
                string prefix = lifted["prefix"].AsString();
                var keys = Bin.Of<uint>(lifted["keys"].Bytes);
                var ys = Bin.Of<float>(lifted["ys"].Bytes);
                Lifted.TryAdd(prefix, new Dictionary<uint, float>());
                for (int i = 0; i < keys.Length; i++)
                    Lifted[prefix][keys[i]] = ys[i];
            }
        }

        /// <summary>The new y of rows of decoration, by prefix and key.</summary>
        public Dictionary<string, Dictionary<uint, float>> Lifted { get; } = new();

        /// <summary>New columns, of a chunk with n samples a side; or the same, if the block is empty.</summary>
        public Dictionary<string, byte[]> Apply(Dictionary<string, byte[]> before, int n)
        {
            if (heights.Length == 0)
                return before;
            var after = new Dictionary<string, byte[]>(before);
            Span<float> own = Detach(after, "heights"), apron = Detach(after, "apron");
            Span<float> block = Bin.Of<float>(heights);
            for (int i = 0; i < block.Length; i++)
            {
                int column = firstColumn + i % columns, row = firstRow + i / columns;
                bool hasColumn = column >= 0 && column < n, hasRow = row >= 0 && row < n;
                if (hasColumn && hasRow && !own.IsEmpty)
                    own[row * n + column] = block[i];
                else if (hasColumn != hasRow && !apron.IsEmpty)
                    apron[hasColumn ? (row < 0 ? 0 : n) + column : (column < 0 ? 2 * n : 3 * n) + row] = block[i];
            }
            return after;
        }

        /// <summary>Puts a copy in a column's place, and returns it.</summary>
        static Span<float> Detach(Dictionary<string, byte[]> columns, string name) =>
            columns.TryGetValue(name, out var bytes) ? Bin.Of<float>(columns[name] = (byte[])bytes.Clone()) : default;
    }
}
