package qtesla.engine.pure;

import java.math.BigInteger;
import java.util.function.IntToLongFunction;

/**
 * Arithmetic modulo q &lt; 2^30 on whole arrays.
 *
 * <p>Each loop is short, uses ints alone and has one index for all its arrays. HotSpot vectorises such
 * loops, and no others.
 */
final class Modulus {
    private final int q;
    /** Modulo 2^32. */
    private final int qInverse;

    /** Centred constants w, each with the two signed halves of its companion, round(w·2^32/q). */
    static final class Constants {
        final int[] values;
        final int[] high;
        final int[] low;

        Constants(int[] values, int[] high, int[] low) {
            this.values = values;
            this.high = high;
            this.low = low;
        }
    }

    Modulus(int q) {
        this.q = q;
        qInverse = BigInteger.valueOf(q).modInverse(BigInteger.ONE.shiftLeft(32)).intValue();
    }

    Constants constants(int count, IntToLongFunction value) {
        Constants constants = new Constants(new int[count], new int[count], new int[count]);
        int[] companions = new int[count];
        for (int i = 0; i < count; i++) {
            constants.values[i] = (int) Math.floorMod(value.applyAsLong(i) + q / 2, (long) q) - q / 2;
            companions[i] = (int) (((long) constants.values[i] << 32) % q);
        }
        toCompanions(companions);
        split(companions, constants.high, constants.low);
        return constants;
    }

    /** In: w·2^32 modulo q, below q in magnitude. Less its centred residue, w·2^32 is q times the companion. */
    void toCompanions(int[] residues) {
        centre(residues);
        int factor = -qInverse;
        for (int i = 0; i < residues.length; i++) {
            residues[i] *= factor;
        }
    }

    static void split(int[] companions, int[] high, int[] low) {
        for (int i = 0; i < companions.length; i++) {
            int companion = companions[i];
            high[i] = (companion >> 15) + 1 >> 1;
            low[i] = companion << 16 >> 16;
        }
    }

    /**
     * In: below 2q in magnitude. Out: below q. This is Shoup's method, from halves since no loop with a long
     * product is vectorised. The estimate of x·w/q is off by less than 1/2 for its rounding, 1/4 for the
     * product of the low halves and 1/4 for the companion's rounding.
     */
    void multiply(int[] x, Constants w) {
        int q = this.q;
        int[] values = w.values;
        int[] high = w.high;
        int[] low = w.low;
        for (int i = 0; i < x.length; i++) {
            int value = x[i];
            int upper = value + 0x8000 >> 16;
            int lower = value << 16 >> 16;
            x[i] = value * values[i] - (upper * high[i] + (upper * low[i] + lower * high[i] + 0x8000 >> 16)) * q;
        }
    }

    /** x + y and x − y. In: x within 2q and y below q. Out: within 2q. */
    void reduceThenMix(int[] x, int[] y) {
        int q = this.q;
        int twoQ = 2 * q;
        for (int i = 0; i < x.length; i++) {
            int left = x[i] - q + (twoQ & x[i] >> 31);
            int right = y[i];
            x[i] = left + right;
            y[i] = left - right;
        }
    }

    /** x + y and x − y. In: in [−q, q). Out: x in [−q, q), and y below 2q. */
    void mixThenReduce(int[] x, int[] y) {
        int q = this.q;
        int twoQ = 2 * q;
        for (int i = 0; i < x.length; i++) {
            int left = x[i];
            int right = y[i];
            x[i] = left + right - q + (twoQ & left + right >> 31);
            y[i] = left - right;
        }
    }

    /** In: in [−q, q). Out: at most (q − 1)/2 in magnitude. */
    void centre(int[] x) {
        int q = this.q;
        int half = q / 2;
        for (int i = 0; i < x.length; i++) {
            int least = x[i] + (q & x[i] >> 31);
            x[i] = least - (q & half - least >> 31);
        }
    }
}
