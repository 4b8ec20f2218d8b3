using System;
using System.Globalization;

namespace Rtsai
{
    /// <summary>A place on the ground, from (0, 0) to the map's size.</summary>
    public readonly struct Point : IEquatable<Point>
    {
        public readonly double X, Z;

        public Point(double x, double z) => (X, Z) = (x, z);

        public static bool operator ==(Point one, Point other) => one.Equals(other);

        public static bool operator !=(Point one, Point other) => !one.Equals(other);

        public bool Equals(Point other) => X.Equals(other.X) && Z.Equals(other.Z);

        public override bool Equals(object other) => other is Point point && Equals(point);

        public override int GetHashCode() => (X, Z).GetHashCode();

        public override string ToString() => string.Format(CultureInfo.InvariantCulture, "({0}, {1})", X, Z);
    }
}
