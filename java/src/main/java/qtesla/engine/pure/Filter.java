package qtesla.engine.pure;

import qtesla.ParameterSet;

/**
 * Drops attempts that are doomed unless a coefficient of s·c or e·c is beyond the reach t. The numbers and the test of
 * a key are those of the Rust core, so both engines drop the same attempts.
 */
final class Filter {
    private static final long ONE = 1 << 24;
    private static final int MOST_START = 1 << 22;

    /** The largest magnitude in a mask that is worth going on with. */
    final int yBound;
    private final int vMargin;
    private final int d;

    Filter(ParameterSet set, int t) {
        yBound = set.b() - Math.max(set.s() - t, 0);
        vMargin = Math.max(set.e() - t, 0);
        d = set.d();
    }

    /** With the set's reach if each polynomial's mean of cosh(λx) is low enough, and otherwise off. */
    static Filter forKey(Suite suite, int[][] secrets) {
        boolean isSmall = suite.n == ParameterSet.P_I.n();
        long most = (isSmall ? 710 : 564) * suite.n * (ONE / 256);
        long signs = 0;
        for (int[] poly : secrets) {
            signs |= most - coshSum(poly, isSmall ? 709 : 653);
        }
        return new Filter(suite.set, signs < 0 ? Integer.MAX_VALUE : isSmall ? 449 : 509);
    }

    /** {@code steepness} is 2^15·λ². It starts from cosh θ ≈ 1 + θ²/2 at θ = λx/16, and doubles the angle. */
    private static long coshSum(int[] poly, int steepness) {
        long sum = 0;
        for (int x : poly) {
            int excess = x * x * steepness - MOST_START;
            long cosh = ONE + MOST_START + (excess & excess >> 31);
            for (int doubling = 0; doubling < 4; doubling++) {
                cosh = (cosh * cosh >> 23) - ONE;
            }
            sum += cosh;
        }
        return sum;
    }

    /** Whether v stays clear of every tie. */
    boolean passes(int[] v) {
        int half = 1 << d - 1;
        int signs = 0;
        for (int x : v) {
            signs |= (x + half + vMargin & 2 * half - 1) - (2 * vMargin + 1);
        }
        return signs >= 0;
    }
}
