package qtesla.engine.pure;

import static qtesla.engine.pure.Suite.SEED_BYTES;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.security.InvalidKeyException;
import java.security.MessageDigest;
import java.security.ProviderException;
import java.util.Arrays;
import qtesla.ParameterSet;
import qtesla.engine.Packing;
import qtesla.engine.Randomness;

/** A prepared secret key: generating one, and checking a stored one. */
final class SecretPart {
    private static final int SECRET_BITS = 8;

    final PublicPart publicPart;
    /** s ‖ e_1 ‖ … ‖ e_k ‖ seed_a ‖ seed_y ‖ g */
    final byte[] bytes;
    /** s, then e_1, …, e_k, as {@link Challenge#tableOf} holds them. */
    final char[][] tables;
    final byte[] seedY;
    final Filter filter;
    /** A hash of the set and the whole key if it has no g to be checked against, or else empty. */
    final byte[] binding;

    /** Computes t_j = a_j·s + e_j and all that follows from it. It wipes {@code secrets} and keeps {@code seedY}. */
    private SecretPart(Suite suite, int[][] secrets, byte[] seedA, byte[] seedY) throws InvalidKeyException {
        tables = Arrays.stream(secrets).map(Challenge::tableOf).toArray(char[][]::new);
        this.seedY = seedY;
        filter = Filter.forKey(suite, secrets);
        bytes = new byte[suite.set.secretKeyBytes()];
        int offset = 0;
        for (int[] poly : secrets) {
            offset = Packing.pack(poly, SECRET_BITS, bytes, offset);
        }

        Ring.Factor[] a = Samplers.expandA(suite, seedA);
        Ring.Work work = suite.ring.new Work();
        int[][] sHat = work.forward(secrets[0], suite.ring.newTransform());
        int[] t = new int[suite.n];
        byte[] publicBytes = new byte[suite.set.publicKeyBytes()];
        int publicOffset = 0;
        for (int j = 0; j < suite.k; j++) {
            work.multiply(a[j], sHat, t);
            for (int i = 0; i < t.length; i++) {
                t[i] += secrets[1 + j][i];
                t[i] += suite.set.q() & t[i] >> 31;
            }
            publicOffset = Packing.pack(t, suite.qBits, publicBytes, publicOffset);
        }
        work.wipe();
        Wipe.all(sHat);
        Wipe.all(secrets);
        System.arraycopy(seedA, 0, publicBytes, publicOffset, SEED_BYTES);
        publicPart = new PublicPart(suite, publicBytes, a, 1);

        ByteBuffer.wrap(bytes, offset, bytes.length - offset).put(seedA).put(seedY).put(publicPart.g);
        binding = suite.gBytes > 0 ? new byte[0] : Sponge.shake(suite.rate, SEED_BYTES, describe(suite.set), bytes);
    }

    static SecretPart fresh(Suite suite, int threads) {
        byte[] seed = Randomness.seed(null);
        try {
            return generate(suite, suite.gaussian.corrected(), seed, threads);
        } finally {
            Wipe.all(seed);
        }
    }

    /** The errors come first, under one rising nonce, and a seed is left only when its draw is kept. */
    static SecretPart generate(Suite suite, Gaussian gaussian, byte[] seed, int threads) {
        byte[] expanded = Sponge.shake(suite.rate, (suite.k + 3) * SEED_BYTES, seed);
        int[][] secrets = new int[suite.k + 1][0];
        try {
            int nonce = 1;
            for (int index = 0; index <= suite.k; index++) {
                int slot = (index + 1) % secrets.length;
                byte[] own = seedAt(expanded, index * SEED_BYTES);
                Race<int[]> race = Race.run(threads, nonce, Wipe::all,
                        runner -> runner.enter((candidate, wanted) -> draw(suite, gaussian, own, candidate, slot)));
                Wipe.all(own);
                if (race.winner() == null) {
                    Wipe.all(secrets);
                    throw new ProviderException("256 Gaussian polynomials gave no key; try another seed");
                }
                secrets[slot] = race.winner();
                nonce = race.winningNonce() + 1;
            }
            int rest = secrets.length * SEED_BYTES;
            return new SecretPart(suite, secrets, seedAt(expanded, rest), seedAt(expanded, rest + SEED_BYTES));
        } catch (InvalidKeyException fault) {
            throw new ProviderException("a fresh key is invalid; this machine may be faulty", fault);
        } finally {
            Wipe.all(expanded);
        }
    }

    private static int[] draw(Suite suite, Gaussian gaussian, byte[] seed, int nonce, int slot) {
        int[] poly = gaussian.sample(suite.rate, seed, nonce, suite.n);
        if (meetsBound(suite.set, poly, slot)) {
            return poly;
        }
        Wipe.all(poly);
        return null;
    }

    /** Signing with a wrong g and repeated randomness would give s away, so g is computed again. */
    static SecretPart load(Suite suite, byte[] raw) throws InvalidKeyException {
        PublicPart.refuseBlank(raw, 0, suite.n);
        int[][] secrets = new int[suite.k + 1][suite.n];
        for (int slot = 0; slot < secrets.length; slot++) {
            Packing.unpackSigned(raw, slot * suite.n, SECRET_BITS, secrets[slot]);
            if (!meetsBound(suite.set, secrets[slot], slot)) {
                Wipe.all(secrets);
                throw new InvalidKeyException(
                        "the secret key is damaged or of another set: it breaks the bound L_S or L_E");
            }
        }
        int rest = secrets.length * suite.n;
        SecretPart key = new SecretPart(suite, secrets, seedAt(raw, rest), seedAt(raw, rest + SEED_BYTES));
        if (!MessageDigest.isEqual(key.bytes, raw)) {
            key.wipe();
            throw new InvalidKeyException(
                    "the secret key is damaged: it does not match what it stores of its public key");
        }
        return key;
    }

    void wipe() {
        Wipe.all(bytes, seedY, binding);
        Wipe.all(tables);
    }

    private static boolean meetsBound(ParameterSet set, int[] poly, int slot) {
        return Bounds.isSmall(set, poly, slot == 0 ? set.lS() : set.lE());
    }

    private static byte[] seedAt(byte[] bytes, int offset) {
        return Arrays.copyOfRange(bytes, offset, offset + SEED_BYTES);
    }

    /** As the Rust core describes a set, so that both engines sign alike. */
    private static byte[] describe(ParameterSet set) {
        byte[] name = set.toString().getBytes(StandardCharsets.US_ASCII);
        int[] numbers = {set.lE(), set.lS(), set.e(), set.s(), set.b(), set.d(), set.h(), name.length};
        ByteBuffer out = ByteBuffer.allocate(4 * numbers.length + name.length).order(ByteOrder.LITTLE_ENDIAN);
        Arrays.stream(numbers).forEach(out::putInt);
        return out.put(name).array();
    }
}
