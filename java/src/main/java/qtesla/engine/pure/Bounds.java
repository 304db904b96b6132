package qtesla.engine.pure;

import qtesla.ParameterSet;

/** Rounding, and the tests that reject keys and attempts. They gather sign bits, and never stop early. */
final class Bounds {
    private Bounds() {}

    /** The high part of each centred value, as a byte. A tie rounds down. */
    static void highBytes(ParameterSet set, int[] poly, byte[] out, int offset) {
        int d = set.d();
        for (int i = 0; i < poly.length; i++) {
            out[offset + i] = (byte) (poly[i] + (1 << d - 1) - 1 >> d);
        }
    }

    /** Whether w = v − small keeps E from ±q/2 and from every tie. If w wraps, it fails either way. */
    static boolean isWellRounded(ParameterSet set, int[] v, short[] small) {
        int half = 1 << set.d() - 1;
        int largest = set.q() / 2 - set.e() - 1;
        int largestLow = half - set.e() - 1;
        int signs = 0;
        for (int i = 0; i < v.length; i++) {
            int w = v[i] - small[i];
            int low = (w + half & 2 * half - 1) - half;
            signs |= (largest - w) | (largest + w) | (largestLow - low) | (largestLow + low);
        }
        return signs >= 0;
    }

    /**
     * Whether the h largest magnitudes, each below 256, sum to at most {@code limit}. A binary search finds
     * the h-th largest; the sum is h times that, plus whatever each magnitude has above it.
     */
    static boolean isSmall(ParameterSet set, int[] poly, int limit) {
        int threshold = 0;
        for (int bit = 128; bit > 0; bit >>= 1) {
            int above = threshold + bit - 1;
            int reaching = 0;
            for (int x : poly) {
                reaching += ((above - x) | (above + x)) >>> 31;
            }
            threshold += bit & set.h() - 1 - reaching >> 31;
        }
        int sum = set.h() * threshold;
        for (int x : poly) {
            int excess = (x ^ x >> 31) - (x >> 31) - threshold;
            sum += excess & ~(excess >> 31);
        }
        return sum <= limit;
    }
}
