using System;

namespace Worldgen
{
    /// <summary>How to connect. A client takes a copy.</summary>
    public sealed class ClientOptions
    {
        /// <summary>
        /// The daemon's <c>HOST:PORT</c>, with an IPv6 address in brackets. Several daemons of one world may be given,
        /// with commas between them.
        /// </summary>
        public string Address { get; set; } = "127.0.0.1:7460";

        /// <summary>A world in this process, in place of the address. It stays yours to dispose.</summary>
        public WorldgenHost? Host { get; set; }

        public string? Token { get; set; }

        /// <summary>The actor of this client's edits, where no token names one.</summary>
        public string? Name { get; set; }

        /// <summary>The daemon's certificate and name are verified before anything is sent.</summary>
        public bool Tls { get; set; }

        /// <summary>
        /// PEM text of the certificates to trust in place of the system's. It implies <see cref="Tls"/>.
        /// </summary>
        public string? TrustedCertificates { get; set; }

        public Axes Axes { get; set; } = Axes.RightHanded;

        /// <summary>
        /// After a break, connect again, put the viewers back, and repeat the calls that were under way.
        /// </summary>
        public bool Reconnect { get; set; } = true;

        /// <summary>For connecting, and for the silence that counts as a break. A quiet connection is pinged.</summary>
        public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(30);

        /// <summary>
        /// How many bytes of messages may wait for a poll. Beyond that, the daemon holds chunks back.
        /// </summary>
        public int BufferBytes { get; set; } = 4 << 20;

        internal ClientOptions Checked()
        {
            if (Timeout.TotalMilliseconds < 3 || Timeout.TotalMilliseconds > int.MaxValue)
                throw new ArgumentException($"a Timeout of {Timeout} is not between 3 ms and 24 days");
            if (BufferBytes < 1)
                throw new ArgumentException($"BufferBytes is {BufferBytes}, and must be at least 1");
            return (ClientOptions)MemberwiseClone();
        }
    }
}
