using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;

namespace Worldgen
{
    /// <summary>
    /// A square of the world: a chunk or a tile. It never changes, so any thread may read it, for as long as it likes.
    /// A column is empty if its layer is not held. Samples are in the protocol's order in any axes, in rows along x.
    /// </summary>
    public abstract class Land
    {
        const float NoWater = -2000000, FlowSteps = 32;

        readonly Axes axes;

        private protected Land(Value message, WorldInfo world, int x, int z, double side)
        {
            axes = world.Axes;
            Corner = new Point(axes.MirrorX(x * side), 0, z * side);
            Side = side;
            SamplesPerSide = world.SamplesPerSide;
            Rev = message["rev"].AsLong();
            HasFeatureLayer = !message["batches"].IsNil;
            Features = message["features"].Select(map => new Feature(map, world.Axes));
            Columns = message.Entries.Where(entry => entry.Value.Kind == ValueKind.Bytes)
                .ToDictionary(entry => entry.Key, entry => entry.Value.Bytes);
            CheckLength("heights", 4L * SamplesPerSide * SamplesPerSide);
            CheckLength("water", 4L * SamplesPerSide * SamplesPerSide);
            CheckLength("flow", 2L * SamplesPerSide * SamplesPerSide);
            CheckLength("biome_ids", 4L * SamplesPerSide * SamplesPerSide);
            CheckLength("biome_weights", 4L * SamplesPerSide * SamplesPerSide);
            CheckLength("apron", 16L * SamplesPerSide);
        }

        /// <summary>
        /// Where its first sample is, at height 0. In Unity's axes the square lies towards -X from there.
        /// </summary>
        public Point Corner { get; }

        /// <summary>In metres.</summary>
        public double Side { get; }

        /// <summary>Neighbours share their edge samples.</summary>
        public int SamplesPerSide { get; }

        /// <summary>For a chunk, that of the last edit to touch it, or 0. A tile's is no edit's.</summary>
        public long Rev { get; private protected set; }

        public ReadOnlySpan<float> Heights => Floats("heights");

        /// <summary>
        /// The level of a river or a lake at each sample, which is dry wherever that is not above its height. Empty if
        /// there is none near.
        /// </summary>
        public ReadOnlySpan<float> Water => Floats("water");

        /// <summary>Four for each sample, heaviest first. An unused slot has 255.</summary>
        public ReadOnlySpan<byte> BiomeIds => Column("biome_ids");

        /// <summary>Four for each sample, which sum to 255.</summary>
        public ReadOnlySpan<byte> BiomeWeights => Column("biome_weights");

        /// <summary>The heights just outside a chunk: the rows before and after it, then the columns.</summary>
        public ReadOnlySpan<float> Apron => Floats("apron");

        /// <summary>Generated features that no edit has touched.</summary>
        public IReadOnlyList<Batch> Batches { get; private protected set; } = Array.Empty<Batch>();

        /// <summary>Added and edited features.</summary>
        public IReadOnlyList<Feature> Features { get; private protected set; }

        /// <summary>How many indices <see cref="GetTriangles"/> writes.</summary>
        public int IndexCount => 6 * (SamplesPerSide - 1) * (SamplesPerSide - 1);

        internal bool HasFeatureLayer { get; }

        internal Dictionary<string, byte[]> Columns { get; private protected set; }

        internal virtual IEnumerable<Batch> AllBatches => Batches;

        float Spacing => (float)(Side / (SamplesPerSide - 1));

        /// <summary>
        /// Any column by the protocol's name, even one that is newer than this client, as it was sent.
        /// </summary>
        public ReadOnlySpan<byte> Column(string name) => Columns.TryGetValue(name, out var bytes) ? bytes : default;

        /// <summary>Its features, and one for each row of its batches, near ones included.</summary>
        public IEnumerable<Feature> AllFeatures() => AllBatches.SelectMany(batch => batch.Features()).Concat(Features);

        /// <summary>Null if it has none with that id.</summary>
        public Feature? FindFeature(string id)
        {
            foreach (Batch batch in AllBatches)
            {
                if (batch.RowOf(id) is int row && row >= 0)
                    return batch.FeatureAt(row);
            }
            return Features.FirstOrDefault(feature => feature.Id == id);
        }

        /// <summary>Writes a vertex for each of <see cref="Heights"/>, counted from <see cref="Corner"/>.</summary>
        public void GetVertices(Span<Vector3> vertices)
        {
            Span<float> heights = Floats("heights");
            CheckRoom(vertices.Length, heights.Length, nameof(vertices));
            float spacing = Spacing;
            int n = SamplesPerSide;
            for (int i = 0; i < heights.Length; i++)
                vertices[i] = new Vector3(axes.XSign * (i % n) * spacing, heights[i], i / n * spacing);
        }

        /// <summary>
        /// Writes a normal for each of <see cref="Heights"/>. With the apron they match the neighbours'.
        /// </summary>
        public void GetNormals(Span<Vector3> normals)
        {
            Span<float> heights = Floats("heights"), apron = Floats("apron");
            CheckRoom(normals.Length, heights.Length, nameof(normals));
            int n = SamplesPerSide;
            float spacing = Spacing;
            for (int i = 0; i < heights.Length; i++)
            {
                int column = i % n, row = i / n;
                float south = row > 0 ? heights[i - n] : Beyond(apron, column, heights[i], heights[i + n]);
                float north = row < n - 1 ? heights[i + n] : Beyond(apron, n + column, heights[i], heights[i - n]);
                float west = column > 0 ? heights[i - 1] : Beyond(apron, 2 * n + row, heights[i], heights[i + 1]);
                float east = column < n - 1 ? heights[i + 1] : Beyond(apron, 3 * n + row, heights[i], heights[i - 1]);
                normals[i] = Vector3.Normalize(new Vector3(axes.XSign * (west - east), 2 * spacing, south - north));
            }
        }

        /// <summary>
        /// Writes the triangles that props stand on, facing up. They are the same for every chunk and tile.
        /// </summary>
        public void GetTriangles(Span<int> indices)
        {
            CheckRoom(indices.Length, IndexCount, nameof(indices));
            int n = SamplesPerSide;
            for (int quad = 0, i = 0; i < IndexCount; quad++, i += 6)
            {
                int first = quad + quad / (n - 1);
                (indices[i], indices[i + 1], indices[i + 2]) = (first, first + n, first + n + 1);
                (indices[i + 3], indices[i + 4], indices[i + 5]) = (first, first + n + 1, first + 1);
            }
            axes.Rewind(indices[..IndexCount]);
        }

        /// <summary>
        /// Writes three corners for each triangle of the rivers' and lakes' surface, counted from <see cref="Corner"/>,
        /// and returns how many corners. It needs room for <see cref="IndexCount"/>.
        /// </summary>
        public int GetWater(Span<Vector3> corners)
        {
            CheckRoom(corners.Length, IndexCount, nameof(corners));
            int n = SamplesPerSide, count = 0;
            Span<int> triangle = stackalloc int[3];
            for (int quad = 0; !Water.IsEmpty && quad < (n - 1) * (n - 1); quad++)
            {
                int first = quad + quad / (n - 1);
                (triangle[0], triangle[1], triangle[2]) = (first, first + n, first + n + 1);
                count += WaterOver(triangle, corners[count..]);
                (triangle[1], triangle[2]) = (first + n + 1, first + 1);
                count += WaterOver(triangle, corners[count..]);
            }
            axes.Rewind(corners[..count]);
            return count;
        }

        /// <summary>The current at a sample, in metres a second.</summary>
        public Vector3 FlowAt(int sample)
        {
            return !Columns.TryGetValue("flow", out var flow) ? Vector3.Zero
                : new Vector3(axes.XSign * (sbyte)flow[2 * sample], 0, (sbyte)flow[2 * sample + 1]) / FlowSteps;
        }

        /// <summary>Returns 3, or 0 if it is dry. Where the water ends, its surface comes down to the ground.</summary>
        int WaterOver(Span<int> samples, Span<Vector3> corners)
        {
            Span<float> water = Floats("water"), heights = Floats("heights");
            float highest = Math.Max(water[samples[0]], Math.Max(water[samples[1]], water[samples[2]]));
            bool isWet = false;
            int n = SamplesPerSide;
            for (int k = 0; k < 3; k++)
            {
                int i = samples[k];
                float level = water[i] > NoWater ? water[i] : Math.Min(heights[i], highest);
                corners[k] = new Vector3(axes.XSign * (i % n) * Spacing, level, i / n * Spacing);
                isWet |= level > heights[i];
            }
            return isWet ? 3 : 0;
        }

        /// <summary>Without an apron, the slope at the edge carries on.</summary>
        static float Beyond(Span<float> apron, int index, float edge, float inside) =>
            apron.IsEmpty ? 2 * edge - inside : apron[index];

        static void CheckRoom(int room, int needed, string name)
        {
            if (room < needed)
                throw new ArgumentException($"there is room for {room}, and {needed} are needed", name);
        }

        Span<float> Floats(string column) => Bin.Of<float>(Columns.GetValueOrDefault(column));

        void CheckLength(string column, long bytes)
        {
            int length = Column(column).Length;
            if (length != 0 && length != bytes)
                throw new InvalidDataException($"{column} has {length} bytes, not {bytes}");
        }
    }
}
