package qtesla.engine.pure;

import static qtesla.engine.pure.Sponge.RATE_128;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** GenA and SampleY. */
final class Samplers {
    private Samplers() {}

    /** The k public polynomials. */
    static Ring.Factor[] expandA(Suite suite, byte[] seed) {
        int[][] a = new int[suite.k][suite.n];
        int kept = 0;
        for (int domain = 0; kept < suite.k * suite.n; domain++) {
            // A call counts only up to its last whole group of four words.
            int length = RATE_128 * (domain == 0 ? suite.genABlocks : 1) & -16;
            ByteBuffer words =
                    ByteBuffer.wrap(Sponge.cshake(RATE_128, seed, domain, length)).order(ByteOrder.LITTLE_ENDIAN);
            while (words.hasRemaining() && kept < suite.k * suite.n) {
                int value = words.getInt() & (1 << suite.qBits) - 1;
                if (value < suite.set.q()) {
                    a[kept / suite.n][kept % suite.n] = value;
                    kept++;
                }
            }
        }
        return Arrays.stream(a).map(suite.ring::factorOf).toArray(Ring.Factor[]::new);
    }

    /** Uniform in [−B, B]. That a candidate is discarded says nothing of those that are kept. */
    static void mask(Suite suite, byte[] seed, int nonce, int[] y) {
        int b = suite.set.b();
        int kept = 0;
        for (int call = 0; kept < y.length; call++) {
            int words = call == 0 ? y.length : suite.rate / 3;
            byte[] stream = Sponge.cshake(suite.rate, seed, 256 * nonce + call, 3 * words);
            for (int at = 0; at < stream.length && kept < y.length; at += 3) {
                int word = stream[at] & 0xff | (stream[at + 1] & 0xff) << 8 | stream[at + 2] << 16;
                int candidate = (word & 2 * b + 1) - b;
                if (candidate <= b) {
                    y[kept++] = candidate;
                }
            }
            Wipe.all(stream);
        }
    }
}
