using System;
using System.Collections.Generic;
using System.Linq;

namespace Worldgen
{
    /// <summary>A chunk as it was at one moment. An edit makes another, which shares all that it left alone.</summary>
    public sealed class Chunk : Land
    {
        internal Chunk(Value message, WorldInfo world)
            : base(message, world, message["cx"].AsInt(), message["cz"].AsInt(), world.ChunkSize)
        {
            (Cx, Cz) = (message["cx"].AsInt(), message["cz"].AsInt());
            Batches = message["batches"].Select(map => new Batch(map, Cx, Cz, Corner, world.Axes));
            NearFollows = message["near_follows"].IsTrue;
        }

        /// <summary>The protocol's, in any axes: see <see cref="WorldInfo.ChunkAt"/>.</summary>
        public int Cx { get; }

        public int Cz { get; }

        /// <summary>Grass and the like, while the chunk is within a viewer's <see cref="View.NearRadius"/>.</summary>
        public IReadOnlyList<Batch> NearBatches => Near ?? Array.Empty<Batch>();

        /// <summary>Null unless they are held.</summary>
        internal IReadOnlyList<Batch>? Near { get; private set; }

        /// <summary>While it is set, <see cref="Near"/> is that of the chunk's last copy.</summary>
        internal bool NearFollows { get; private set; }

        internal override IEnumerable<Batch> AllBatches => Near == null ? Batches : Batches.Concat(Near);

        internal Chunk WithNear(IReadOnlyList<Batch>? near)
        {
            var copy = (Chunk)MemberwiseClone();
            (copy.Near, copy.NearFollows) = (near, false);
            return copy;
        }

        /// <summary>
        /// So that nothing blinks until its own follow. A row that has been edited since is among its features.
        /// </summary>
        internal Chunk WithNearOf(Chunk? older)
        {
            var copy = (Chunk)MemberwiseClone();
            copy.Near = older?.Near?.Select(batch => batch.Without(Features.Select(feature => feature.Id))).ToArray();
            return copy;
        }

        internal Chunk With(ChunkDelta delta)
        {
            var copy = (Chunk)MemberwiseClone();
            copy.Rev = delta.Rev;
            copy.Columns = delta.Ground?.Apply(Columns, SamplesPerSide) ?? Columns;
            copy.Batches = Edited(Batches, delta);
            copy.Near = Near == null ? null : Edited(Near, delta);
            if (HasFeatureLayer
                && (delta.Upserts.Length > 0 || Features.Any(feature => delta.Ids.Contains(feature.Id))))
                copy.Features =
                    Features.Where(feature => !delta.Ids.Contains(feature.Id)).Concat(delta.Upserts).ToArray();
            return copy;
        }

        /// <summary>The same list, if the delta leaves it alone.</summary>
        static IReadOnlyList<Batch> Edited(IReadOnlyList<Batch> batches, ChunkDelta delta)
        {
            Batch[] edited = batches
                .Select(batch => (delta.Ground == null ? batch : batch.Lifted(delta.Ground.Lifted)).Without(delta.Ids))
                .ToArray();
            return edited.SequenceEqual(batches) ? batches : edited;
        }
    }
}
