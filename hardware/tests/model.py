"""Pieces of qTESLA straight from their definitions, where the `qtesla` command shows none."""

from hashlib import shake_128, shake_256
from itertools import count

import numpy as np
from Crypto.Hash import cSHAKE128, cSHAKE256

from software import noise, pack, unpack


def shake(level, data, length):
    return {128: shake_128, 256: shake_256}[level](data).digest(length)


def cshake(level, data, domain, length):
    function = {128: cSHAKE128, 256: cSHAKE256}[level]
    return function.new(data, custom=domain.to_bytes(2, "little")).read(length)


def centred(x, modulus):
    x %= modulus
    return x - modulus if x > modulus // 2 else x


def high(p, x):
    x = centred(x, p.ring.q)
    return (x - centred(x, 1 << p.d)) >> p.d


def product(ring, f, g):
    """Schoolbook multiplication. Block i holds the coefficients of Y^i."""
    size, q = ring.block, ring.q
    terms = np.zeros((2 * ring.blocks, 2 * size), np.int64)
    blocks = np.array(g).reshape(ring.blocks, size)
    for index, coefficient in enumerate(f):
        y, u = divmod(index, size)
        terms[y : y + ring.blocks, u : u + size] += coefficient * blocks % q
    terms = terms[:, :size] - terms[:, size:]
    for y in range(2 * ring.blocks - 1, 5, -1):
        terms[[y - 3, y - 6]] -= terms[y]
    return (terms[: ring.blocks].ravel() % q).tolist()


def interpolate(ring, values):
    """The inverse of the transform, for a ring of one block."""
    n, q = ring.n, ring.q
    powers = np.array([pow(ring.root, -e, q) for e in range(2 * n)])
    exponents = 2 * np.array([int(f"{i:0{n.bit_length() - 1}b}"[::-1], 2) for i in range(n)]) + 1
    sums = ((powers[exponents * j % (2 * n)] * values % q).sum() for j in range(n))
    return [int(each) * pow(n, -1, q) % q for each in sums]


def gaussian(p, table, data):
    """Compares with every row. The final revision adds each borrow where it should subtract."""
    stride, ones = p.limb_bits + 1, (1 << p.limb_bits) - 1
    words = unpack(data, stride)
    magnitude = 0
    for row in table:
        borrow = 0
        for place, word in enumerate(reversed(words)):
            limb = row >> (place * p.limb_bits) & ones
            borrow = (word & ones) - limb + (borrow if p.inexact else -borrow) < 0
        magnitude += not borrow
    return -magnitude if words[0] >> p.limb_bits else magnitude


def enc(p, c_hash):
    """The challenge, and the triples that it took."""
    c, triples = [0] * p.ring.n, []
    for domain in count():
        block = cshake(128, c_hash, domain, 168)
        for at in range(0, 168, 3):
            triples.append(triple := block[at : at + 3])
            position = int.from_bytes(triple[:2]) & (p.ring.n - 1)
            c[position] = c[position] or 1 - 2 * (triple[2] & 1)
            if p.ring.n - c.count(0) == p.h:
                return c, triples


def gen_a(p, seed):
    ring, size, a_hat = p.ring, -(-p.ring.bits // 8), []
    for domain in count():
        words = unpack(cshake(128, seed, domain, 168 * (1 if domain else p.gen_a_blocks)), 8 * size)
        a_hat += [x for word in words[: len(words) // 4 * 4] if (x := word % 2**ring.bits) < ring.q]
        if len(a_hat) >= p.k * ring.n:
            return [interpolate(ring, a_hat[j * ring.n :][: ring.n]) for j in range(p.k)]


def sign_without_a_secret(p, z, message, public_key=None):
    """A key, and a signature with this z whose hash is right if t = 0, as it is by default."""
    public_key = public_key or bytes(p.public_key_bytes - 32) + noise("seed of a", 32)
    t, seed = public_key[:-32], public_key[-32:]
    hashed = pack([high(p, w) for a_j in gen_a(p, seed) for w in product(p.ring, z, a_j)], 8)
    hashed += b"".join(shake(p.level, each, p.digest_bytes) for each in [message, *[t] * p.final])
    return public_key, pack(z, p.b + 1) + shake(p.level, hashed, 32)
