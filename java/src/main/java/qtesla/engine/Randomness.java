package qtesla.engine;

import java.security.SecureRandom;

/** Fresh seeds. */
public final class Randomness {
    private static final SecureRandom DEFAULT = new SecureRandom();

    private Randomness() {}

    /** 32 bytes in one call, as NIST's vectors draw them. {@code source} may be null. */
    public static byte[] seed(SecureRandom source) {
        byte[] seed = new byte[32];
        (source == null ? DEFAULT : source).nextBytes(seed);
        return seed;
    }
}
