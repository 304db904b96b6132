package qtesla.jca;

import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidParameterException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import qtesla.ParameterSet;
import qtesla.engine.KeyMaterial;
import qtesla.engine.Randomness;

/**
 * It is the generator itself, and not only its SPI, because the JDK hands an SPI a random source even where the caller
 * gave none. A caller's source counts as a seed, and so must give the specification's key.
 */
final class Generator extends KeyPairGenerator {
    private final Options options;
    private final ParameterSet fixed;
    private ParameterSet set;
    private SecureRandom random;

    Generator(Options options, ParameterSet fixed) {
        super(fixed == null ? Services.FAMILY : fixed.toString());
        this.options = options;
        this.fixed = fixed;
        this.set = fixed == null ? ParameterSet.P_III : fixed;
    }

    @Override
    public void initialize(int keySize) {
        initialize(keySize, null);
    }

    @Override
    public void initialize(AlgorithmParameterSpec spec) throws InvalidAlgorithmParameterException {
        initialize(spec, null);
    }

    /** -1 is the JDK's way to pass a random source and keep the size. */
    @Override
    public void initialize(int keySize, SecureRandom random) {
        if (keySize != -1) {
            throw new InvalidParameterException("qTESLA has no key size; name a set with a NamedParameterSpec");
        }
        this.random = random;
    }

    @Override
    public void initialize(AlgorithmParameterSpec spec, SecureRandom random)
            throws InvalidAlgorithmParameterException {
        ParameterSet named = Specs.read(spec, fixed);
        String refusal = options.whyNotUsable(named);
        if (refusal != null) {
            throw new InvalidAlgorithmParameterException(refusal);
        }
        this.set = named;
        this.random = random;
    }

    @Override
    public KeyPair generateKeyPair() {
        String refusal = options.whyNotUsable(set);
        if (refusal != null) {
            throw new ProviderException(refusal);
        }
        byte[] seed = random == null ? null : Randomness.seed(random);
        try {
            SecretHalf secret = new SecretHalf(KeyMaterial.generate(options.scheme(), set, seed));
            return new KeyPair(secret.getPublicKey(), secret);
        } finally {
            if (seed != null) {
                Arrays.fill(seed, (byte) 0);
            }
        }
    }
}
