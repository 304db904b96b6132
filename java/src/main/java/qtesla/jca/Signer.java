package qtesla.jca;

import java.security.AlgorithmParameters;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.InvalidParameterException;
import java.security.Key;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.SignatureException;
import java.security.SignatureSpi;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import qtesla.ParameterSet;
import qtesla.engine.KeyMaterial;
import qtesla.engine.Message;
import qtesla.engine.Randomness;
import qtesla.keyfile.Identifiers;
import qtesla.text.Quoting;

/** {@code Signature} */
final class Signer extends SignatureSpi {
    private final Options options;
    private final ParameterSet fixed;
    private final byte[] oneByte = new byte[1];
    /** The set of the algorithm's name or of a parameter. If null, the key decides. */
    private ParameterSet named;
    private Half key;
    private Message message;
    private SecureRandom random;

    Signer(Options options, ParameterSet fixed) {
        this.options = options;
        this.fixed = fixed;
        this.named = fixed;
    }

    @Override
    protected void engineInitSign(PrivateKey secret) throws InvalidKeyException {
        engineInitSign(secret, null);
    }

    @Override
    protected void engineInitSign(PrivateKey secret, SecureRandom random) throws InvalidKeyException {
        start(secret, true);
        this.random = random;
    }

    @Override
    protected void engineInitVerify(PublicKey key) throws InvalidKeyException {
        start(key, false);
    }

    private void start(Key given, boolean secret) throws InvalidKeyException {
        // After a refusal, the earlier key must not go on in this one's place.
        if (message != null) {
            message.reset();
        }
        message = null;
        key = null;

        Half own = Half.from(given, secret, options, named);
        if (own instanceof PublicHalf half && named != null && Identifiers.round2Of(own.getParameterSet()) == named) {
            own = half.asRound2();
        }
        if (named != null && own.getParameterSet() != named) {
            ParameterSet found = own.getParameterSet();
            String wayOut = Identifiers.round2Of(named) != found ? "" : "; it is of the older revision, so ask for the "
                    + "algorithm " + found + ", or make it final with `qtesla convert --upgrade`";
            throw new InvalidKeyException("this is a " + found + " key, not a " + named + " key" + wayOut);
        }
        String refusal = options.whyNotUsable(own.getParameterSet());
        if (refusal != null) {
            throw new InvalidKeyException(refusal);
        }
        message = options.scheme().newMessage(own.material);
        key = own;
    }

    @Override
    protected void engineUpdate(byte value) throws SignatureException {
        oneByte[0] = value;
        engineUpdate(oneByte, 0, 1);
    }

    @Override
    protected void engineUpdate(byte[] bytes, int offset, int length) throws SignatureException {
        message().update(bytes, offset, length);
    }

    @Override
    protected byte[] engineSign() throws SignatureException {
        Message signed = message();
        byte[] randomness = {};
        try {
            randomness = Randomness.seed(random);
            return signed.sign(randomness, true);
        } finally {
            Arrays.fill(randomness, (byte) 0);
            signed.reset();
        }
    }

    @Override
    protected boolean engineVerify(byte[] signature) throws SignatureException {
        Message claimed = message();
        try {
            ParameterSet set = key.getParameterSet();
            if (signature == null || signature.length != set.signatureBytes()) {
                return false;
            }
            if (claimed.verify(key.material, signature)) {
                return true;
            }
            KeyMaterial older = olderReading();
            if (older == null || !claimed.verify(older, signature)) {
                return false;
            }
            if (options.acceptRound2()) {
                return true;
            }
            throw new SignatureException("this is a signature of " + older.set + ", the older revision, but the public "
                    + "key reads as " + set + "; ask for the algorithm " + older.set + ", or set the option "
                    + "acceptRound2, or make the secret key final with `qtesla convert --upgrade`");
        } finally {
            claimed.reset();
        }
    }

    private KeyMaterial olderReading() throws SignatureException {
        if (Identifiers.round2Of(key.getParameterSet()) == null) {
            return null;
        }
        try {
            return ((PublicHalf) key).asRound2().material;
        } catch (InvalidKeyException destroyed) {
            throw new SignatureException(destroyed.getMessage(), destroyed);
        }
    }

    private Message message() throws SignatureException {
        if (message == null) {
            throw new SignatureException("this Signature has no key, since the last one was refused");
        }
        return message;
    }

    @Override
    protected void engineSetParameter(AlgorithmParameterSpec spec) throws InvalidAlgorithmParameterException {
        ParameterSet set = spec == null ? fixed : Specs.read(spec, fixed);
        if (set != null && key != null && key.getParameterSet() != set) {
            throw new InvalidAlgorithmParameterException(
                    "the key in use is a " + key.getParameterSet() + " key; set " + set + " before initialising");
        }
        named = set;
    }

    /** An algorithm identifier of qTESLA has no parameters. */
    @Override
    protected AlgorithmParameters engineGetParameters() {
        return null;
    }

    @Override
    @Deprecated
    protected void engineSetParameter(String name, Object value) {
        throw new InvalidParameterException("qTESLA has no parameter called " + Quoting.quoted(name));
    }

    @Override
    @Deprecated
    protected Object engineGetParameter(String name) {
        throw new InvalidParameterException("qTESLA has no parameter called " + Quoting.quoted(name));
    }
}
