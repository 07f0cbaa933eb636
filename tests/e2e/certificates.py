"""Certificates for tests, made by the openssl program."""

import subprocess


def certify(folder, name, names=None, issuer=None):
    """Writes NAME.pem and NAME.key. Without `names`, such as "DNS:a.example,IP:::1", it is an authority."""
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    command = ["openssl", "req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    command += ["-subj", f"/CN={name}", "-days", "2", "-out", certificate, "-keyout", key]
    if names:
        command += ["-addext", f"subjectAltName={names}", "-addext", "basicConstraints=CA:FALSE"]
    if issuer:
        command += ["-CA", issuer[0], "-CAkey", issuer[1]]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


def expired(folder, certified):
    """The same certificate, but signed by itself, and one that ended yesterday."""
    old = folder / "expired.pem"
    command = ["openssl", "x509", "-in", certified[0], "-signkey", certified[1], "-days", "-1", "-out", old]
    subprocess.run(command, check=True, capture_output=True)
    return old, certified[1]
