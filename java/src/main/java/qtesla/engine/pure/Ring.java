package qtesla.engine.pure;

import java.util.Arrays;

/**
 * Z_q[U]/(U^n + 1) for q below 2^30 and n of 1024 or 2048, by the number-theoretic transform.
 *
 * <p>A transform is two arrays, and every layer pairs their entries of equal index, as {@link Modulus} needs.
 * Between layers, the two exchange runs. Before the runs get short, the indices are rotated.
 */
final class Ring {
    /** The layers that follow the rotation. */
    private static final int LATE_LAYERS = 5;

    private final int n;
    private final int half;
    private final int layers;
    private final Modulus modulus;
    private final Modulus.Constants nInverse;
    private final Modulus.Constants twoTo32;
    private final Modulus.Constants[] forward;
    private final Modulus.Constants[] inverse;
    /** For each entry of a transform, its index in the specification's order. */
    private final int[][] order;

    /** A public transform, times 1/n, with its companions. */
    static final class Factor {
        final int[][] values;
        final int[][] companions;

        Factor(int[][] values, int[][] companions) {
            this.values = values;
            this.companions = companions;
        }
    }

    Ring(int n, int q, int psi) {
        this.n = n;
        half = n / 2;
        layers = Integer.numberOfTrailingZeros(n);
        modulus = new Modulus(q);
        nInverse = modulus.constants(half, i -> q - (q - 1) / n);
        twoTo32 = modulus.constants(half, i -> 1L << 32);
        long[] powers = new long[n + 1];
        powers[0] = 1;
        for (int i = 0; i < n; i++) {
            powers[i + 1] = powers[i] * psi % q;
        }

        forward = new Modulus.Constants[layers];
        inverse = new Modulus.Constants[layers];
        order = newTransform();
        Arrays.setAll(order[0], i -> i);
        Arrays.setAll(order[1], i -> half + i);
        for (int layer = 0; layer < layers; layer++) {
            arrangeFor(layer, order, new int[half]);
            int shift = layers - layer;
            int[] exponents = new int[half];
            Arrays.setAll(exponents, i -> Integer.reverse(n + order[0][i] >> shift) >>> Integer.SIZE - layers);
            forward[layer] = modulus.constants(half, i -> powers[exponents[i]]);
            inverse[layer] = modulus.constants(half, i -> -powers[n - exponents[i]]);
        }
    }

    int[][] newTransform() {
        return new int[2][half];
    }

    /** Takes a transform in the specification's order. */
    Factor factorOf(int[] values) {
        int[][] transform = newTransform();
        for (int side = 0; side < 2; side++) {
            for (int i = 0; i < half; i++) {
                transform[side][i] = values[order[side][i]];
            }
        }
        return factorOf(transform);
    }

    /** It takes over {@code transform}. */
    Factor factorOf(int[][] transform) {
        int[][] companions = newTransform();
        for (int side = 0; side < 2; side++) {
            modulus.multiply(transform[side], nInverse);
            modulus.centre(transform[side]);
            System.arraycopy(transform[side], 0, companions[side], 0, half);
            modulus.multiply(companions[side], twoTo32);
            modulus.toCompanions(companions[side]);
        }
        return new Factor(transform, companions);
    }

    private void arrangeFor(int layer, int[][] x, int[] spare) {
        if (layer == layers - LATE_LAYERS) {
            rotate(x, LATE_LAYERS, spare);
        }
        exchange(layer, x, spare);
    }

    /** Entry i of each array takes the one whose index is i rotated left. */
    private void rotate(int[][] x, int bits, int[] spare) {
        int rest = layers - 1 - bits;
        for (int[] side : x) {
            System.arraycopy(side, 0, spare, 0, half);
            for (int i = 0; i < side.length; i++) {
                side[i] = spare[(i << bits | i >> rest) & spare.length - 1];
            }
        }
    }

    /** Swaps the odd runs of the first array with the even runs of the second. */
    private void exchange(int layer, int[][] x, int[] spare) {
        if (layer == 0) {
            return;
        }
        int early = layers - LATE_LAYERS;
        int run = layer < early ? half >> layer : half >> layer - early + 1;
        System.arraycopy(x[0], 0, spare, 0, half);
        for (int start = 0; start < half; start += 2 * run) {
            System.arraycopy(x[1], start, x[0], start + run, run);
            System.arraycopy(spare, start + run, x[1], start, run);
        }
    }

    /** One thread's transforms, with the memory that they need. */
    final class Work {
        private final int[][] product = newTransform();
        private final int[] spare = new int[half];
        private final int[] high = new int[half];
        private final int[] low = new int[half];

        /** In: below q in magnitude. */
        int[][] forward(int[] poly, int[][] out) {
            System.arraycopy(poly, 0, out[0], 0, half);
            System.arraycopy(poly, half, out[1], 0, half);
            for (int layer = 0; layer < layers; layer++) {
                arrangeFor(layer, out, spare);
                modulus.multiply(out[1], forward[layer]);
                modulus.reduceThenMix(out[0], out[1]);
            }
            return out;
        }

        /** The centred coefficients of f·x. */
        void multiply(Factor f, int[][] x, int[] out) {
            for (int side = 0; side < 2; side++) {
                multiply(f, x, side, product[side]);
            }
            inverse(out);
        }

        /** The centred coefficients of f·x + g·y, for one inverse transform. */
        void addProducts(Factor f, int[][] x, Factor g, int[][] y, int[] out) {
            for (int side = 0; side < 2; side++) {
                multiply(f, x, side, product[side]);
                multiply(g, y, side, spare);
                modulus.mixThenReduce(product[side], spare);
            }
            inverse(out);
        }

        private void multiply(Factor f, int[][] x, int side, int[] out) {
            System.arraycopy(x[side], 0, out, 0, half);
            Modulus.split(f.companions[side], high, low);
            modulus.multiply(out, new Modulus.Constants(f.values[side], high, low));
        }

        private void inverse(int[] out) {
            for (int layer = layers - 1; layer >= 0; layer--) {
                modulus.mixThenReduce(product[0], product[1]);
                modulus.multiply(product[1], inverse[layer]);
                exchange(layer, product, spare);
                if (layer == layers - LATE_LAYERS) {
                    rotate(product, layers - 1 - LATE_LAYERS, spare);
                }
            }
            System.arraycopy(product[0], 0, out, 0, half);
            System.arraycopy(product[1], 0, out, half, half);
            modulus.centre(out);
        }

        void wipe() {
            Wipe.all(product[0], product[1], spare);
        }
    }
}
