package qtesla.engine;

/** Little-endian bit strings of fixed-width values, in constant time. Lengths are multiples of 8. */
public final class Packing {
    private Packing() {}

    /** Writes the low {@code width} bits of each value, and returns the offset after them. */
    public static int pack(int[] values, int width, byte[] out, int offset) {
        long pending = 0;
        int pendingBits = 0;
        for (int value : values) {
            pending |= (value & (1L << width) - 1) << pendingBits;
            for (pendingBits += width; pendingBits >= 8; pendingBits -= 8) {
                out[offset++] = (byte) pending;
                pending >>>= 8;
            }
        }
        return offset;
    }

    public static void unpackSigned(byte[] bytes, int offset, int width, int[] out) {
        long pending = 0;
        int pendingBits = 0;
        for (int i = 0; i < out.length; i++) {
            for (; pendingBits < width; pendingBits += 8) {
                pending |= (bytes[offset++] & 0xffL) << pendingBits;
            }
            out[i] = (int) pending << 32 - width >> 32 - width;
            pending >>>= width;
            pendingBits -= width;
        }
    }

    public static void unpackUnsigned(byte[] bytes, int offset, int width, int[] out) {
        unpackSigned(bytes, offset, width, out);
        for (int i = 0; i < out.length; i++) {
            out[i] &= (1 << width) - 1;
        }
    }

    /** Whether no magnitude is above {@code bound}. Both are below 2^30. Its time does not show which one is. */
    public static boolean isWithin(int[] values, int bound) {
        int signs = 0;
        for (int value : values) {
            signs |= (bound - value) | (bound + value);
        }
        return signs >= 0;
    }
}
