package qtesla.engine;

import java.security.InvalidKeyException;
import qtesla.ParameterSet;

/** An engine with its settings. It takes any set that it has: the status gate is the caller's. */
public abstract class Scheme {
    protected final int threads;
    /** Whether it verifies each signature before releasing it. */
    protected final boolean checked;

    protected Scheme(int threads, boolean checked) {
        this.threads = threads;
        this.checked = checked;
    }

    /**
     * The secret key that the specification derives from 32 bytes. A null {@code seed} gives a fresh key, whose
     * Gaussian comparison is corrected.
     */
    protected abstract PreparedKey generate(ParameterSet set, byte[] seed);

    /** Checks a raw key of the right length, and keeps no reference to {@code raw}. */
    protected abstract PreparedKey load(ParameterSet set, byte[] raw, boolean secret) throws InvalidKeyException;

    /** An empty message, to be signed or verified under {@code key}. */
    public abstract Message newMessage(KeyMaterial key);

    final boolean canUseKeysOf(Scheme other) {
        return other.getClass() == getClass() && other.threads == threads && other.checked == checked;
    }
}
