package qtesla.engine.jni;

import java.security.InvalidKeyException;
import java.security.SignatureException;

/**
 * The functions of {@code crates/qtesla-jni}. A {@code key} or a {@code hasher} is an address, which
 * must not be freed during a call. A message is its hasher's input, if that is not 0, and then a tail.
 */
final class NativeCalls {
    /** Changes with any declaration here. */
    static final int INTERFACE_VERSION = 4;
    /** The library is loaded from here, since it finds this class by its frame on the stack. */
    static final String FAILURE = NativeLibrary.load();

    private NativeCalls() {}

    static native int interfaceVersion();

    static native String backend();

    static native long generate(String set, byte[] seed, int threads, boolean checked);

    static native long load(String set, byte[] raw, boolean secret, int threads, boolean checked)
            throws InvalidKeyException;

    static native byte[] export(long key, boolean secret);

    static native long newHasher(long key);

    static native void update(long hasher, byte[] bytes, int offset, int length);

    static native void free(long keyOrHasher);

    static native byte[] sign(long key, long hasher, byte[] tail, int length, byte[] randomness, boolean fresh)
            throws SignatureException;

    static native boolean verify(long key, long hasher, byte[] tail, int length, byte[] signature);
}
