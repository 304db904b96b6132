package qtesla.engine.pure;

import java.security.InvalidKeyException;
import java.security.SignatureException;
import qtesla.ParameterSet;
import qtesla.engine.KeyMaterial;
import qtesla.engine.Message;
import qtesla.engine.PreparedKey;
import qtesla.engine.Scheme;

/**
 * The four p sets in Java. No branch or index in this package depends on a secret, other than the
 * rejections that the Rust core also shows. What a JIT makes of it is beyond our checks.
 */
public final class PureScheme extends Scheme {
    public PureScheme(int threads, boolean checked) {
        super(threads, checked);
    }

    public static boolean supports(ParameterSet set) {
        return switch (set) {
            case P_I, P_III, P_I_R2, P_III_R2 -> true;
            default -> false;
        };
    }

    @Override
    protected PreparedKey generate(ParameterSet set, byte[] seed) {
        Suite suite = Suite.of(set);
        SecretPart secret = seed == null
                ? SecretPart.fresh(suite, threads)
                : SecretPart.generate(suite, suite.gaussian, seed, threads);
        return new Key(secret.publicPart, secret);
    }

    @Override
    protected PreparedKey load(ParameterSet set, byte[] raw, boolean isSecret) throws InvalidKeyException {
        if (!isSecret) {
            return new Key(new PublicPart(Suite.of(set), raw.clone(), null, threads), null);
        }
        SecretPart secret = SecretPart.load(Suite.of(set), raw);
        return new Key(secret.publicPart, secret);
    }

    @Override
    public Message newMessage(KeyMaterial key) {
        return new Hashed(key);
    }

    private static final class Key extends PreparedKey {
        final PublicPart publicPart;
        /** Null in a public key. */
        final SecretPart secretPart;

        Key(PublicPart publicPart, SecretPart secretPart) {
            this.publicPart = publicPart;
            this.secretPart = secretPart;
        }

        @Override
        protected byte[] publicBytes() {
            return publicPart.bytes;
        }

        @Override
        protected byte[] secretBytes() {
            return secretPart.bytes.clone();
        }

        @Override
        protected void dispose() {
            if (secretPart != null) {
                secretPart.wipe();
            }
        }
    }

    private final class Hashed implements Message {
        private final KeyMaterial ownKey;
        private final int rate;
        private Sponge sponge;

        Hashed(KeyMaterial key) {
            ownKey = key;
            rate = Suite.of(key.set).rate;
            sponge = new Sponge(rate);
        }

        @Override
        public void update(byte[] bytes, int offset, int length) {
            sponge.absorb(bytes, offset, length);
        }

        @Override
        public byte[] sign(byte[] randomness, boolean fresh) throws SignatureException {
            Key key = (Key) ownKey.acquire(PureScheme.this);
            try {
                byte[] digest = digestFor(key);
                SecretPart secret = key.secretPart;
                byte[] signature = Signing.sign(secret, secret.filter, digest, randomness, fresh, threads);
                return checked ? key.publicPart.vouchFor(digest, signature) : signature;
            } finally {
                key.release();
            }
        }

        @Override
        public boolean verify(KeyMaterial material, byte[] signature) throws SignatureException {
            Key key = (Key) material.acquire(PureScheme.this);
            try {
                return key.publicPart.verify(digestFor(key), signature);
            } finally {
                key.release();
            }
        }

        @Override
        public void reset() {
            sponge = new Sponge(rate);
        }

        private byte[] digestFor(Key key) {
            return sponge.copy().finish(key.publicPart.suite.digestBytes);
        }
    }
}
