package qtesla.engine.pure;

import java.util.Arrays;

/** Overwrites secrets. A collector that moved an array may still have left a copy. */
final class Wipe {
    private Wipe() {}

    static void all(byte[]... arrays) {
        for (byte[] array : arrays) {
            Arrays.fill(array, (byte) 0);
        }
    }

    static void all(char[]... arrays) {
        for (char[] array : arrays) {
            Arrays.fill(array, (char) 0);
        }
    }

    static void all(int[]... arrays) {
        for (int[] array : arrays) {
            Arrays.fill(array, 0);
        }
    }

    static void all(long[]... arrays) {
        for (long[] array : arrays) {
            Arrays.fill(array, 0);
        }
    }
}
