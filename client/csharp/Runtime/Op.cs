using System;
using System.Numerics;

namespace Worldgen
{
    /// <summary>One step of an edit. It never changes: each <c>With</c> makes another.</summary>
    public sealed class Op
    {
        readonly Func<Axes, Value> write;

        Op(Func<Axes, Value> write) => this.write = write;

        /// <summary>The asset may be null if you go on <c>.With("rule", name)</c>.</summary>
        public static Op Add(string? asset, Point position) => Named("add").With("asset", asset).WithPosition(position);

        /// <summary>It changes what you give it with <c>With</c>.</summary>
        public static Op Update(string id) => Named("update").With("id", id);

        public static Op Remove(string id) => Named("remove").With("id", id);

        public static Op Restore(string id) => Named("restore").With("id", id);

        /// <summary>By so many metres. A negative amount digs.</summary>
        public static Op Raise(Area area, double amount) => Sculpt("raise", area).With("amount", amount);

        public static Op Flatten(Area area, double height) => Sculpt("flatten", area).With("height", height);

        public static Op Smooth(Area area) => Sculpt("smooth", area);

        /// <summary>Puts the ground back where it was generated.</summary>
        public static Op ResetGround(Area area) => Sculpt("reset", area);

        /// <summary>Keeps generated props out, until its id is removed.</summary>
        public static Op Clear(Area area) => new Op(area.Write).With("op", "clear");

        public Op WithPosition(Point position) => new Op(axes => write(axes).With("position", axes.Write(position)));

        public Op WithRotation(Quaternion rotation) =>
            new Op(axes => write(axes).With("rotation", axes.Write(rotation)));

        /// <summary>
        /// Any other of the protocol's keys, such as <c>state</c>, <c>if_rev</c> or <c>falloff</c>, unconverted.
        /// </summary>
        public Op With(string key, Value value) => new Op(axes => write(axes).With(key, value));

        internal Value Write(Axes axes) => write(axes);

        static Op Named(string op) => new Op(_ => Value.Map(("op", op)));

        static Op Sculpt(string mode, Area area) => new Op(area.Write).With("op", "sculpt").With("mode", mode);
    }

    public sealed class EditOptions
    {
        /// <summary>
        /// An edit with a key that has been used happens no second time. A client that reconnects makes one up.
        /// </summary>
        public string? Key { get; set; }

        /// <summary>Whose edit it is, in the history.</summary>
        public string? Actor { get; set; }
    }

    /// <summary>Ground to sculpt or clear. The heights of its points do not count.</summary>
    public sealed class Area
    {
        Area(Func<Axes, Value> write) => Write = write;

        internal Func<Axes, Value> Write { get; }

        public static Area Circle(Point center, double radius) =>
            new Area(axes => Value.Map(("center", Value.List(axes.MirrorX(center.X), center.Z)), ("radius", radius)));

        /// <summary>Between any two opposite corners.</summary>
        public static Area Box(Point corner, Point opposite) => new Area(axes =>
        {
            double x = axes.MirrorX(corner.X), otherX = axes.MirrorX(opposite.X);
            Value min = Value.List(Math.Min(x, otherX), Math.Min(corner.Z, opposite.Z));
            Value max = Value.List(Math.Max(x, otherX), Math.Max(corner.Z, opposite.Z));
            return Value.Map(("box", Value.Map(("min", min), ("max", max))));
        });
    }
}
