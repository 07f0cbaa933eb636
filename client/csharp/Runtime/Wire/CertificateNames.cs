using System;
using System.Linq;
using System.Net;
using System.Security.Cryptography.X509Certificates;
using System.Text;

namespace Worldgen
{
    /// <summary>
    /// Whom a certificate is for. Mono says nothing of that once the system distrusts the issuer, so it is read here.
    /// </summary>
    static class CertificateNames
    {
        const string SubjectAltName = "2.5.29.17";
        const int Sequence = 0x30, DnsName = 0x82, IpAddress = 0x87;

        public static bool Include(X509Certificate2 certificate, string machine)
        {
            byte[] der = certificate.Extensions[SubjectAltName]?.RawData ?? Array.Empty<byte>();
            int at = 0;
            if (!Enter(der, ref at, out int tag, out _) || tag != Sequence)
                return false;
            byte[]? address = IPAddress.TryParse(machine, out var parsed) ? parsed.GetAddressBytes() : null;
            for (; Enter(der, ref at, out tag, out int length); at += length)
            {
                if (address != null && tag == IpAddress && der.Skip(at).Take(length).SequenceEqual(address))
                    return true;
                if (address == null && tag == DnsName
                    && Matches(Encoding.ASCII.GetString(der, at, length), machine.TrimEnd('.')))
                    return true;
            }
            return false;
        }

        /// <summary>A star stands for one whole label, at the front.</summary>
        static bool Matches(string pattern, string name)
        {
            int dot = name.IndexOf('.');
            return pattern.Equals(name, StringComparison.OrdinalIgnoreCase)
                || (dot > 0 && pattern.Equals("*" + name[dot..], StringComparison.OrdinalIgnoreCase));
        }

        /// <summary>Moves past the tag and length of a DER element. False unless all of the element is there.</summary>
        static bool Enter(byte[] der, ref int at, out int tag, out int length)
        {
            (tag, length) = (0, 0);
            if (at + 2 > der.Length)
                return false;
            (tag, length) = (der[at], der[at + 1]);
            at += 2;
            if (length >= 0x80)
            {
                int digits = length - 0x80;
                if (digits > 3 || at + digits > der.Length)
                    return false;
                for (length = 0; digits > 0; digits--)
                    length = length << 8 | der[at++];
            }
            return at + length <= der.Length;
        }
    }
}
