package qtesla.keyfile;

import java.nio.charset.StandardCharsets;
import java.security.InvalidKeyException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import qtesla.ParameterSet;
import qtesla.engine.Packing;

/** A raw key of the right length, out of SubjectPublicKeyInfo or PKCS#8 in any layout that a library wrote. */
public final class KeyFile {
    private static final int ATTRIBUTES = 0xa0;
    private static final int CERTIFICATE_VERSION = 0xa0;
    private static final int ATTACHED_PUBLIC_KEY = 0x81;
    private static final int VERSION_1 = 0;
    private static final int VERSION_2 = 1;
    /** The bits of a coefficient in qTESLA-I's wide layout, and in the specification's. */
    private static final int WIDE_BITS = 10;
    private static final int NARROW_BITS = 9;
    private static final int SEEDS_BYTES = 64;

    public final ParameterSet set;
    public final byte[] raw;
    /** Copies that came with a secret key, which the caller must compare with the true one. */
    public final List<byte[]> storedPublicKeys = new ArrayList<>();

    private KeyFile(ParameterSet set, byte[] raw) {
        this.set = set;
        this.raw = raw;
    }

    /** A public key does not show its revision, so it is the final one unless {@code named} says otherwise. */
    public static KeyFile readPublic(byte[] der, ParameterSet named) throws InvalidKeyException {
        Der fields = outerFields(der);
        if (fields.startsWith(Der.INTEGER)) {
            throw new InvalidKeyException("this is a secret key, but a public key is needed");
        }
        ParameterSet set = Identifiers.setOf(algorithm(fields));
        if (named != null && named == Identifiers.round2Of(set)) {
            set = named;
        }
        byte[] raw = fields.last(Der.BIT_STRING).asBits();
        if (raw.length != set.publicKeyBytes()) {
            throw wrongLength(set + " public", set.publicKeyBytes(), raw.length);
        }
        return new KeyFile(set, raw);
    }

    /** A secret key shows its revision and its layout by its length. */
    public static KeyFile readSecret(byte[] der) throws InvalidKeyException {
        Der fields = outerFields(der);
        if (fields.startsWith(Der.SEQUENCE)) {
            throw new InvalidKeyException("this is a public or an encrypted key, but a plain secret key is needed");
        }
        Der versionField = fields.next(Der.INTEGER);
        int version = versionField.remaining() == 1 ? versionField.nextByte() : -1;
        if (version != VERSION_1 && version != VERSION_2) {
            throw new InvalidKeyException("the PKCS#8 version is unknown");
        }
        String oid = algorithm(fields);
        Der key = fields.next(Der.OCTET_STRING).last(Der.OCTET_STRING);
        if (fields.startsWith(ATTRIBUTES)) {
            fields.next(ATTRIBUTES);
        }
        byte[] attached = fields.startsWith(ATTACHED_PUBLIC_KEY) ? fields.next(ATTACHED_PUBLIC_KEY).asBits() : null;
        if ((version == VERSION_2) != (attached != null)) {
            throw new InvalidKeyException("PKCS#8 must be version 2 if it has a public key, and version 1 if not");
        }
        skipLaterFields(fields, version == VERSION_1);

        KeyFile file = secretLayout(oid, key);
        if (attached != null) {
            file.storedPublicKeys.add(attached);
        }
        return file;
    }

    /** RFC 5958 leaves room for more. A public key under the wrong kind of tag must not pass unchecked as one. */
    private static void skipLaterFields(Der fields, boolean atPublicKey) throws InvalidKeyException {
        if (atPublicKey && fields.startsWith(ATTACHED_PUBLIC_KEY | Der.CONSTRUCTED)) {
            throw new InvalidKeyException("the public key stored with this secret key has the wrong tag");
        }
        while (fields.remaining() > 0) {
            fields.skipExplicit();
        }
    }

    private static KeyFile secretLayout(String oid, Der key) throws InvalidKeyException {
        ParameterSet newest = Identifiers.setOf(oid);
        int wideBytes = 2 * newest.n() * WIDE_BITS / 8 + SEEDS_BYTES;
        if (oid.equals(Identifiers.WIDE_SECRETS) && key.remaining() == wideBytes) {
            return new KeyFile(newest, narrowed(newest, key.take(wideBytes)));
        }
        for (ParameterSet set : new ParameterSet[] {newest, Identifiers.round2Of(newest)}) {
            if (set == null) {
                continue;
            }
            // Open Quantum Safe appends the public key.
            int appended = key.remaining() - set.secretKeyBytes();
            if (appended == 0 || appended == set.publicKeyBytes()) {
                KeyFile file = new KeyFile(set, key.take(set.secretKeyBytes()));
                if (appended > 0) {
                    file.storedPublicKeys.add(key.take(appended));
                }
                return file;
            }
        }
        throw wrongLength(newest + " secret", newest.secretKeyBytes(), key.remaining());
    }

    private static byte[] narrowed(ParameterSet set, byte[] wide) throws InvalidKeyException {
        int[] secrets = new int[2 * set.n()];
        try {
            Packing.unpackSigned(wide, 0, WIDE_BITS, secrets);
            if (!Packing.isWithin(secrets, (1 << NARROW_BITS - 1) - 1)) {
                throw new InvalidKeyException("the secret key is damaged: a coefficient is out of range");
            }
            byte[] raw = new byte[set.secretKeyBytes()];
            Packing.pack(secrets, NARROW_BITS, raw, 0);
            System.arraycopy(wide, wide.length - SEEDS_BYTES, raw, raw.length - SEEDS_BYTES, SEEDS_BYTES);
            return raw;
        } finally {
            Arrays.fill(secrets, 0);
            Arrays.fill(wide, (byte) 0);
        }
    }

    /** Wipes {@code raw}. */
    public static byte[] writePublic(ParameterSet set, byte[] raw) {
        return Der.field(Der.SEQUENCE, identifier(set), Der.field(Der.BIT_STRING, new byte[1], raw));
    }

    /** Wipes {@code raw}. */
    public static byte[] writeSecret(ParameterSet set, byte[] raw) {
        byte[] key = Der.field(Der.OCTET_STRING, Der.field(Der.OCTET_STRING, raw));
        return Der.field(Der.SEQUENCE, Der.field(Der.INTEGER, new byte[1]), identifier(set), key);
    }

    private static byte[] identifier(ParameterSet set) {
        return Der.field(Der.SEQUENCE, Der.oid(set.oid()));
    }

    private static Der outerFields(byte[] der) throws InvalidKeyException {
        if (der.length == 0) {
            throw new InvalidKeyException("the key is empty");
        }
        if (der[0] != Der.SEQUENCE) {
            boolean isPem = der[0] == '-' && new String(der, 0, Math.min(der.length, 10), StandardCharsets.US_ASCII)
                    .equals("-----BEGIN");
            throw new InvalidKeyException(isPem ? "this is PEM; decode its Base64 to get DER" : "this is not DER");
        }
        return new Der(der).last(Der.SEQUENCE);
    }

    /** The identifier of a qTESLA set. */
    private static String algorithm(Der fields) throws InvalidKeyException {
        Der algorithm = fields.next(Der.SEQUENCE);
        if (algorithm.startsWith(CERTIFICATE_VERSION)) {
            throw new InvalidKeyException("this is a certificate; read it with a CertificateFactory");
        }
        String oid = algorithm.next(Der.OID).asOid();
        Identifiers.setOf(oid);
        // The JDK adds a NULL when it writes out an identifier that it does not know.
        if (algorithm.startsWith(Der.NULL)) {
            algorithm.last(Der.NULL).checkEnd();
        }
        if (algorithm.remaining() > 0) {
            throw new InvalidKeyException("the algorithm identifier has parameters, and qTESLA's have none");
        }
        return oid;
    }

    private static InvalidKeyException wrongLength(String kind, int expected, int found) {
        return new InvalidKeyException("a " + kind + " key has " + expected + " bytes, but this one has " + found);
    }
}
