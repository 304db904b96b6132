package qtesla.engine.pure;

import static qtesla.engine.pure.Suite.SEED_BYTES;

import java.security.InvalidKeyException;
import java.security.SignatureException;
import java.util.Arrays;
import qtesla.engine.Packing;

/** A prepared public key, and verifying. */
final class PublicPart {
    final Suite suite;
    final byte[] bytes;
    final Ring.Factor[] a;
    private final Ring.Factor[] t;
    /** G(t), or nothing in round 2. */
    final byte[] g;

    /** {@code a} is null unless the caller has expanded it already. */
    PublicPart(Suite suite, byte[] bytes, Ring.Factor[] a, int threads) throws InvalidKeyException {
        int packedBytes = bytes.length - SEED_BYTES;
        this.suite = suite;
        this.bytes = bytes;
        t = new Ring.Factor[suite.k];
        int[][] rows = new int[suite.k][suite.n];
        for (int j = 0; j < suite.k; j++) {
            Packing.unpackUnsigned(bytes, j * packedBytes / suite.k, suite.qBits, rows[j]);
            if (!Packing.isWithin(rows[j], suite.set.q() - 1)) {
                throw new InvalidKeyException(
                        "the public key is damaged or of another set: a coefficient is out of range");
            }
            refuseBlank(bytes, j * packedBytes / suite.k, packedBytes / suite.k);
        }

        Ring.Factor[][] expanded = {a};
        g = new byte[suite.gBytes];
        Runnable expand = () -> {
            if (a == null) {
                expanded[0] = Samplers.expandA(suite, Arrays.copyOfRange(bytes, packedBytes, bytes.length));
            }
        };
        Runnable digestAndTransform = () -> {
            if (g.length > 0) {
                byte[] digest = Sponge.shake(suite.rate, g.length, Arrays.copyOf(bytes, packedBytes));
                System.arraycopy(digest, 0, g, 0, g.length);
            }
            Ring.Work work = suite.ring.new Work();
            Arrays.setAll(t, j -> suite.ring.factorOf(work.forward(rows[j], suite.ring.newTransform())));
        };
        Workers.runAll(a == null ? threads : 1, expand, digestAndTransform);
        this.a = expanded[0];
    }

    /** A file of zeros is otherwise a sound key, whose secret everyone knows: t = a·0 + 0. */
    static void refuseBlank(byte[] bytes, int offset, int length) throws InvalidKeyException {
        int differences = 0;
        for (int at = offset; at < offset + length; at++) {
            differences |= bytes[at] ^ bytes[offset];
        }
        if (differences == 0) {
            throw new InvalidKeyException("the key is blank: it repeats one byte, as a zeroed or erased file does");
        }
    }

    /** An input of H that lacks only its rounded values, which come first. */
    byte[] newCommitment(byte[] digest) {
        int rounded = suite.k * suite.n;
        byte[] commitment = new byte[rounded + digest.length + g.length];
        System.arraycopy(digest, 0, commitment, rounded, digest.length);
        System.arraycopy(g, 0, commitment, rounded + digest.length, g.length);
        return commitment;
    }

    /** Returns a fresh signature if it verifies. A faulty one can give the key away, so it is wiped. */
    byte[] vouchFor(byte[] digest, byte[] signature) throws SignatureException {
        if (verify(digest, signature)) {
            return signature;
        }
        Wipe.all(signature);
        throw new SignatureException("a fresh signature did not verify and was withheld; this machine may be faulty");
    }

    /** On one thread, since waking another takes as long as its share would. */
    boolean verify(byte[] digest, byte[] signature) {
        int[] w = new int[suite.n];
        int[][] z = suite.ring.newTransform();
        Ring.Work work = suite.ring.new Work();
        boolean isValid = verify(digest, signature, work, z, w);
        if (!isValid) {
            // It may have been our own.
            Wipe.all(z[0], z[1], w);
            work.wipe();
        }
        return isValid;
    }

    /** {@code w} holds z and then −c, before the first row. */
    private boolean verify(byte[] digest, byte[] signature, Ring.Work work, int[][] z, int[] w) {
        Packing.unpackSigned(signature, 0, suite.zBits, w);
        if (!Packing.isWithin(w, suite.zBound())) {
            return false;
        }
        work.forward(w, z);
        byte[] cHash = Arrays.copyOfRange(signature, signature.length - SEED_BYTES, signature.length);
        new Challenge(suite, cHash).writeNegated(w);
        int[][] minusC = work.forward(w, suite.ring.newTransform());

        byte[] commitment = newCommitment(digest);
        for (int j = 0; j < suite.k; j++) {
            work.addProducts(a[j], z, t[j], minusC, w);
            Bounds.highBytes(suite.set, w, commitment, j * suite.n);
        }
        return Arrays.equals(Sponge.shake(suite.rate, SEED_BYTES, commitment), cHash);
    }
}
