package qtesla.engine.pure;

import static qtesla.engine.pure.Suite.SEED_BYTES;

import java.security.SignatureException;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import qtesla.engine.Packing;

/** One thread's attempts at one signature. */
final class Signing implements Race.Attempt<byte[]> {
    private final SecretPart key;
    private final Suite suite;
    private final Filter filter;
    /** The specification's {@code rand}. */
    private final byte[] maskSeed;
    private final byte[] commitment;
    /** y, which becomes z. */
    private final int[] y;
    private final int[][] yHat;
    /** s·c or e_j·c. */
    private final short[] small;
    private final int[][] v;
    private final Ring.Work work;

    private Signing(SecretPart key, Filter filter, byte[] maskSeed, byte[] digest) {
        this.key = key;
        this.suite = key.publicPart.suite;
        this.filter = filter;
        this.maskSeed = maskSeed;
        commitment = key.publicPart.newCommitment(digest);
        y = new int[suite.n];
        yHat = suite.ring.newTransform();
        small = new short[suite.n];
        v = new int[suite.k][suite.n];
        work = suite.ring.new Work();
    }

    static byte[] sign(SecretPart key, Filter filter, byte[] digest, byte[] randomness, boolean fresh, int threads)
            throws SignatureException {
        int rate = key.publicPart.suite.rate;
        byte[] r = fresh && key.binding.length > 0
                ? Sponge.shake(rate, SEED_BYTES, key.binding, randomness)
                : randomness.clone();
        byte[] maskSeed = Sponge.shake(rate, SEED_BYTES, key.seedY, r, digest);
        try {
            byte[] signature = Race.<byte[]>run(threads, 1, Wipe::all, race -> {
                Signing attempts = new Signing(key, filter, maskSeed, digest);
                try {
                    race.enter(attempts);
                } finally {
                    attempts.wipe();
                }
            }).winner();
            if (signature == null) {
                throw new SignatureException("all 256 signing attempts were rejected; sign again");
            }
            return signature;
        } finally {
            Wipe.all(r, maskSeed);
        }
    }

    /** Its time shows which test failed, but not where or on which side. */
    @Override
    public byte[] run(int nonce, BooleanSupplier wanted) {
        if (!Samplers.mask(suite, maskSeed, nonce, filter.yBound, y)) {
            return null;
        }
        work.forward(y, yHat);
        for (int j = 0; j < suite.k; j++) {
            if (!wanted.getAsBoolean()) {
                return null;
            }
            work.multiply(key.publicPart.a[j], yHat, v[j]);
            if (!filter.passes(v[j])) {
                return null;
            }
        }
        for (int j = 0; j < suite.k; j++) {
            Bounds.highBytes(suite.set, v[j], commitment, j * suite.n);
        }
        byte[] cHash = Sponge.shake(suite.rate, SEED_BYTES, commitment);
        Challenge c = new Challenge(suite, cHash);

        c.times(key.tables[0], small);
        for (int i = 0; i < y.length; i++) {
            y[i] += small[i];
        }
        if (!Packing.isWithin(y, suite.zBound())) {
            return null;
        }
        for (int j = 0; j < suite.k; j++) {
            c.times(key.tables[1 + j], small);
            if (!Bounds.isWellRounded(suite.set, v[j], small)) {
                return null;
            }
        }
        byte[] signature = new byte[suite.set.signatureBytes()];
        System.arraycopy(cHash, 0, signature, Packing.pack(y, suite.zBits, signature, 0), SEED_BYTES);
        return signature;
    }

    private void wipe() {
        Wipe.all(commitment);
        Wipe.all(y, yHat[0], yHat[1]);
        Arrays.fill(small, (short) 0);
        work.wipe();
        Wipe.all(v);
    }
}
