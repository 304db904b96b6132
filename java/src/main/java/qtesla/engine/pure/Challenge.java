package qtesla.engine.pure;

import static qtesla.engine.pure.Sponge.RATE_128;

import java.util.Arrays;

/** Enc: the challenge c, which is public, and its products with the secret polynomials. */
final class Challenge {
    private final int n;
    /** Each term's position, plus n if it is negative. */
    private final int[] terms;

    Challenge(Suite suite, byte[] cHash) {
        n = suite.n;
        terms = new int[suite.set.h()];
        boolean[] taken = new boolean[n];
        int count = 0;
        for (int domain = 0; count < terms.length; domain++) {
            byte[] triples = Sponge.cshake(RATE_128, cHash, domain, RATE_128);
            for (int at = 0; at < triples.length && count < terms.length; at += 3) {
                int position = (triples[at] << 8 | triples[at + 1] & 0xff) & n - 1;
                if (!taken[position]) {
                    taken[position] = true;
                    terms[count++] = position + n * (triples[at + 2] & 1);
                }
            }
        }
    }

    /**
     * Holds f as f, −f, f, so that ±U^j·f is a window of it. The JIT vectorises a sum at an offset only if
     * the two arrays have different types.
     */
    static char[] tableOf(int[] f) {
        char[] table = new char[3 * f.length];
        for (int i = 0; i < f.length; i++) {
            table[i] = table[i + 2 * f.length] = (char) f[i];
            table[i + f.length] = (char) -f[i];
        }
        return table;
    }

    /** A key's bounds keep the product within 16 bits. */
    void times(char[] table, short[] out) {
        Arrays.fill(out, (short) 0);
        for (int term : terms) {
            addWindow(table, 2 * n - term, out);
        }
    }

    private static void addWindow(char[] table, int start, short[] sums) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] = (short) (sums[i] + table[start + i]);
        }
    }

    void writeNegated(int[] out) {
        Arrays.fill(out, 0);
        for (int term : terms) {
            out[term & n - 1] = term < n ? -1 : 1;
        }
    }
}
