package qtesla.jca;

import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.ProviderException;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import qtesla.ParameterSet;
import qtesla.QteslaKey;
import qtesla.engine.KeyMaterial;
import qtesla.keyfile.KeyFile;

/** What the two halves of a key pair have in common. */
abstract class Half implements QteslaKey {
    private static final long serialVersionUID = 1L;

    final transient KeyMaterial material;
    /** Zero until it is asked for, since it takes a twentieth as long as making the key. */
    private transient int hash;

    Half(KeyMaterial material) {
        this.material = material;
    }

    /** Takes a key of any class by its encoding, as a certificate may hold one of the JDK's own. */
    static Half from(Key key, boolean secret, Options options, ParameterSet named) throws InvalidKeyException {
        if (key == null) {
            throw new InvalidKeyException("the key is null");
        }
        if (key instanceof Half own) {
            own.material.checkAlive();
            return own;
        }
        byte[] der = key.getEncoded();
        if (der == null) {
            throw new InvalidKeyException("this " + key.getAlgorithm() + " key does not give its encoding");
        }
        // The array may be the other key's own, so it is not wiped.
        return decode(der, secret, options, named);
    }

    /** {@code named}, if not null, settles which revision a public key under a shared identifier is. */
    static Half decode(byte[] der, boolean secret, Options options, ParameterSet named) throws InvalidKeyException {
        KeyFile file = secret ? KeyFile.readSecret(der) : KeyFile.readPublic(der, named);
        try {
            String refusal = options.whyNotLoadable(file.set);
            if (refusal != null) {
                throw new InvalidKeyException(refusal);
            }
            KeyMaterial material = KeyMaterial.load(options.scheme(), file.set, file.raw, secret);
            for (byte[] copy : file.storedPublicKeys) {
                if (!Arrays.equals(copy, material.publicBytes())) {
                    material.destroy();
                    throw new InvalidKeyException("the public key stored with this secret key does not belong to it");
                }
            }
            return secret ? new SecretHalf(material) : new PublicHalf(material);
        } finally {
            Arrays.fill(file.raw, (byte) 0);
        }
    }

    @Override
    public final String getAlgorithm() {
        return Services.FAMILY;
    }

    @Override
    public final ParameterSet getParameterSet() {
        return material.set;
    }

    /** JDK 25 finds a key's signature algorithm through this. */
    @Override
    public final AlgorithmParameterSpec getParams() {
        return Specs.of(material.set);
    }

    @Override
    public final String getFingerprint() {
        StringBuilder hex = new StringBuilder();
        try {
            for (byte value : MessageDigest.getInstance("SHA-256").digest(material.publicBytes())) {
                hex.append(Character.forDigit(value >> 4 & 15, 16)).append(Character.forDigit(value & 15, 16));
            }
        } catch (NoSuchAlgorithmException missing) {
            throw new ProviderException("this runtime lacks SHA-256", missing);
        }
        return hex.toString();
    }

    @Override
    public final byte[] getEncoded() {
        byte[] raw = material.copyOfBytes();
        if (raw == null) {
            throw new IllegalStateException(KeyMaterial.DESTROYED);
        }
        try {
            return material.isSecret ? KeyFile.writeSecret(material.set, raw) : KeyFile.writePublic(material.set, raw);
        } finally {
            Arrays.fill(raw, (byte) 0);
        }
    }

    @Override
    public void destroy() {
        material.destroy();
    }

    @Override
    public final boolean isDestroyed() {
        return material.isDestroyed();
    }

    /** A destroyed key equals only itself. */
    @Override
    public final boolean equals(Object other) {
        return this == other || other instanceof Half half && material.isSameKey(half.material);
    }

    @Override
    public final int hashCode() {
        int known = hash;
        if (known == 0) {
            known = Arrays.hashCode(material.publicBytes());
            hash = known;
        }
        return known;
    }

    @Override
    public final String toString() {
        return material.set + (material.isSecret ? " secret key " : " public key ") + getFingerprint().substring(0, 16);
    }

    final Object writeReplace() throws InvalidObjectException {
        try {
            return new SerializedKey(getEncoded(), material.isSecret);
        } catch (IllegalStateException destroyed) {
            throw new InvalidObjectException(destroyed.getMessage());
        }
    }

    private void readObject(ObjectInputStream stream) throws InvalidObjectException {
        throw new InvalidObjectException("a key is serialised by its encoding");
    }
}
