using System;

namespace Worldgen
{
    /// <summary>
    /// Distant land: a square of 2^level chunks a side, with as many samples as one, and their far features.
    /// </summary>
    public sealed class Tile : Land
    {
        internal const int HighestLevel = 20;

        internal Tile(Value message, WorldInfo world)
            : this(message, world, message["level"].AsInt(), message["tx"].AsInt(), message["tz"].AsInt())
        {
        }

        Tile(Value message, WorldInfo world, int level, int tx, int tz)
            : base(message, world, tx, tz, world.ChunkSize * Math.Pow(2, level))
        {
            (Level, Tx, Tz) = (level, tx, tz);
            Batches = message["batches"].Select(
                map => new Batch(map, map["cx"].AsInt(), map["cz"].AsInt(), Corner, world.Axes));
        }

        public int Level { get; }

        /// <summary>The protocol's, in any axes.</summary>
        public int Tx { get; }

        public int Tz { get; }
    }
}
