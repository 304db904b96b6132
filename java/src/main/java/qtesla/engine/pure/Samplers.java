package qtesla.engine.pure;

import static qtesla.engine.pure.Sponge.RATE_128;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** GenA and SampleY. */
final class Samplers {
    /** Three blocks make a whole number of words. */
    private static final int PIECE_BLOCKS = 3;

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

    /**
     * Uniform in [−B, B], unless it stops at a piece with a magnitude over {@code bound} and returns false. That a
     * candidate is discarded says nothing of those that are kept.
     */
    static boolean mask(Suite suite, byte[] seed, int nonce, int bound, int[] y) {
        int b = suite.set.b();
        byte[] piece = new byte[PIECE_BLOCKS * suite.rate];
        int kept = 0;
        int signs = 0;
        for (int call = 0; kept < y.length && signs >= 0; call++) {
            Sponge sponge = Sponge.startCshake(suite.rate, seed, 256 * nonce + call);
            for (int left = 3 * (call == 0 ? y.length : suite.rate / 3); left > 0 && signs >= 0; left -= piece.length) {
                int length = Math.min(left, piece.length);
                sponge.squeeze(piece, length);
                for (int at = 0; at < length && kept < y.length; at += 3) {
                    int word = piece[at] & 0xff | (piece[at + 1] & 0xff) << 8 | piece[at + 2] << 16;
                    int candidate = (word & 2 * b + 1) - b;
                    if (candidate <= b) {
                        y[kept++] = candidate;
                        signs |= (bound - candidate) | (bound + candidate);
                    }
                }
            }
            sponge.wipe();
        }
        Wipe.all(piece);
        return signs >= 0;
    }
}
