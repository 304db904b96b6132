"""ML-DSA signatures that no honest signer makes."""

from hashlib import shake_256

from software import noise, pack


def sign_without_a_secret(p, software, z_value=0, hints=(), tail=None, public_key=None):
    """A key, and a signature of b"m" whose hash is right if t1 = 0, as it is by default.

    `tail` may misspell the hints.
    """
    public_key = public_key or noise("rho", 32).ljust(p.public_key_bytes, b"\0")
    scheme, rho = software.scheme, public_key[:32]
    z = [[0] * 256 for _ in range(p.ell)]
    z[-1][-1] = z_value
    h = [[int((i, j) in hints) for j in range(256)] for i in range(p.k)]
    z_vector, h_vector = (scheme.M.vector([scheme.R(f) for f in each]) for each in (z, h))
    w = (scheme._expand_matrix_from_seed(rho) @ z_vector.to_ntt()).from_ntt()
    mu = shake_256(shake_256(public_key).digest(64) + b"\0\0m").digest(64)
    w1 = h_vector.use_hint(w, 2 * p.gamma2).bit_pack_w(p.gamma2)
    signature = shake_256(mu + w1).digest(p.commitment_bytes)
    signature += pack([p.gamma1 - x for f in z for x in f], p.z_bits)
    ends = [sum(i <= poly for i, _ in hints) for poly in range(p.k)]
    positions, ends = tail or ([j for _, j in hints], ends)
    signature += bytes(positions).ljust(p.omega, b"\0") + bytes(ends)
    return public_key, signature
