package qtesla.engine.pure;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Gauss: the discrete Gaussian of width 8.5, by comparing each sample with every row of a table. */
final class Gaussian {
    private static final int CHUNK = 512;
    private static final MathContext PRECISION = new MathContext(120);
    /** 2σ² */
    private static final BigDecimal SPREAD = new BigDecimal("144.5");

    private final int wordBits;
    private final int words;
    /** The final revision adds the borrow that it should subtract, and keys from a seed depend on that. */
    private final boolean addsBorrow;
    /** Without row 0, and each with its most significant limb first. */
    private final long[][] rows;

    Gaussian(int rowCount, int wordBits, int words, boolean addsBorrow) {
        this.wordBits = wordBits;
        this.words = words;
        this.addsBorrow = addsBorrow;

        // masses[j] is ρ(0) + 2ρ(1) + … + 2ρ(j), with ρ(x) = exp(−x²/2σ²).
        BigDecimal rhoOfOne = exp(BigDecimal.ONE.divide(SPREAD, PRECISION).negate());
        BigDecimal[] masses = new BigDecimal[rowCount];
        masses[0] = BigDecimal.ONE;
        for (int j = 1; j < rowCount; j++) {
            BigDecimal rho = rhoOfOne.pow(j * j, PRECISION);
            masses[j] = masses[j - 1].add(rho).add(rho);
        }
        int limbBits = wordBits - 1;
        BigDecimal scale = new BigDecimal(BigInteger.ONE.shiftLeft(limbBits * words));
        rows = new long[rowCount - 1][words];
        for (int j = 0; j < rows.length; j++) {
            BigInteger row = masses[j].multiply(scale).divide(masses[rowCount - 1], PRECISION).toBigInteger();
            for (int i = 0; i < words; i++) {
                rows[j][i] = row.shiftRight((words - 1 - i) * limbBits).longValue() & (1L << limbBits) - 1;
            }
        }
    }

    private Gaussian(Gaussian table) {
        wordBits = table.wordBits;
        words = table.words;
        addsBorrow = false;
        rows = table.rows;
    }

    /** The same words and rows with the borrow subtracted, for keys whose seed nobody keeps. */
    Gaussian corrected() {
        return new Gaussian(this);
    }

    private static BigDecimal exp(BigDecimal small) {
        BigDecimal sum = BigDecimal.ONE;
        for (int term = 60; term > 0; term--) {
            sum = BigDecimal.ONE.add(sum.multiply(small).divide(BigDecimal.valueOf(term), PRECISION));
        }
        return sum;
    }

    int[] sample(int rate, byte[] seed, int nonce, int n) {
        int[] poly = new int[n];
        for (int chunk = 0; chunk < n / CHUNK; chunk++) {
            byte[] stream = Sponge.cshake(rate, seed, 256 * nonce + chunk, CHUNK * words * wordBits / 8);
            fromBytes(stream, poly, chunk * CHUNK);
            Wipe.all(stream);
        }
        return poly;
    }

    /** Writes 512 values. The inner loops run over samples, so that the JIT can vectorise them. */
    void fromBytes(byte[] stream, int[] out, int offset) {
        ByteBuffer input = ByteBuffer.wrap(stream).order(ByteOrder.LITTLE_ENDIAN);
        long[][] limbs = new long[words][CHUNK];
        long[] signs = new long[CHUNK];
        for (int at = 0; at < CHUNK * words; at++) {
            long word = wordBits == 32 ? input.getInt() : input.getLong();
            limbs[at % words][at / words] = word & (1L << wordBits - 1) - 1;
            if (at % words == 0) {
                signs[at / words] = word >> 63;
            }
        }

        long negation = addsBorrow ? 0 : -1;
        long[] borrows = new long[CHUNK];
        long[] rowsAbove = new long[CHUNK];
        for (long[] row : rows) {
            Arrays.fill(borrows, 0);
            for (int i = words - 1; i >= 0; i--) {
                long[] limb = limbs[i];
                long subtrahend = row[i] + negation;
                for (int j = 0; j < CHUNK; j++) {
                    borrows[j] = limb[j] + (borrows[j] ^ negation) - subtrahend >>> 63;
                }
            }
            for (int j = 0; j < CHUNK; j++) {
                rowsAbove[j] += borrows[j];
            }
        }
        for (int j = 0; j < CHUNK; j++) {
            out[offset + j] = (int) ((rows.length - rowsAbove[j] ^ signs[j]) - signs[j]);
        }
        Wipe.all(limbs);
        Wipe.all(signs, borrows, rowsAbove);
    }
}
