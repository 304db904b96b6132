package qtesla.engine.pure;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** SHAKE (FIPS 202), and cSHAKE (SP 800-185) with a two-byte customisation string. */
final class Sponge {
    static final int RATE_128 = 168;
    static final int RATE_256 = 136;
    private static final int SHAKE_SUFFIX = 0x1f;
    private static final int CSHAKE_SUFFIX = 0x04;

    private final long[] state = new long[Keccak.WORDS];
    private final int rate;
    private int position;

    Sponge(int rate) {
        this.rate = rate;
    }

    static byte[] shake(int rate, int length, byte[]... parts) {
        Sponge sponge = new Sponge(rate);
        for (byte[] part : parts) {
            sponge.absorb(part, 0, part.length);
        }
        return sponge.finish(length);
    }

    static byte[] cshake(int rate, byte[] seed, int domain, int length) {
        return startCshake(rate, seed, domain).squeezeAll(length);
    }

    /** Ready to be squeezed. */
    static Sponge startCshake(int rate, byte[] seed, int domain) {
        Sponge sponge = new Sponge(rate);
        // left_encode(rate), an empty function name, and a string of 16 bits.
        sponge.state[0] = 0x1001_0001_0001L | rate << 8 | (long) domain << 48;
        Keccak.permute(sponge.state);
        sponge.absorb(seed, 0, seed.length);
        sponge.pad(CSHAKE_SUFFIX);
        return sponge;
    }

    Sponge copy() {
        Sponge copy = new Sponge(rate);
        System.arraycopy(state, 0, copy.state, 0, state.length);
        copy.position = position;
        return copy;
    }

    void absorb(byte[] bytes, int offset, int length) {
        ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        for (int end = offset + length; offset < end; ) {
            if (position == 0 && end - offset >= rate) {
                for (int i = 0; i < rate / 8; i++) {
                    state[i] ^= words.getLong(offset + 8 * i);
                }
                offset += rate;
                position = rate;
            } else {
                add(position++, bytes[offset++]);
            }
            if (position == rate) {
                Keccak.permute(state);
                position = 0;
            }
        }
    }

    /** Ends the input of SHAKE, and leaves the sponge wiped. */
    byte[] finish(int length) {
        pad(SHAKE_SUFFIX);
        return squeezeAll(length);
    }

    private void pad(int suffix) {
        add(position, suffix);
        add(rate - 1, 0x80);
    }

    private byte[] squeezeAll(int length) {
        byte[] out = new byte[length];
        squeeze(out, length);
        wipe();
        return out;
    }

    /** Starts at a new block, so only the last call may ask for part of one. */
    void squeeze(byte[] bytes, int length) {
        ByteBuffer out = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        for (int start = 0; start < length; start += rate) {
            Keccak.permute(state);
            int count = Math.min(rate, length - start);
            for (int i = 0; i < count / 8; i++) {
                out.putLong(start + 8 * i, state[i]);
            }
            for (int i = count & -8; i < count; i++) {
                out.put(start + i, (byte) (state[i / 8] >>> 8 * i));
            }
        }
    }

    void wipe() {
        Arrays.fill(state, 0);
        position = 0;
    }

    private void add(int index, int value) {
        state[index >> 3] ^= (value & 0xffL) << 8 * index;
    }
}
