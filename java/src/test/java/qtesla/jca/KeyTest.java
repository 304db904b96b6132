package qtesla.jca;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static qtesla.testing.Fixtures.MESSAGE;
import static qtesla.testing.Fixtures.assertRefused;
import static qtesla.testing.Fixtures.pair;
import static qtesla.testing.Fixtures.publicKey;
import static qtesla.testing.Fixtures.secretKey;
import static qtesla.testing.Fixtures.sign;
import static qtesla.testing.Fixtures.vector;
import static qtesla.testing.Fixtures.verify;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.NamedParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import qtesla.Engine;
import qtesla.ParameterSet;
import qtesla.QteslaKey;
import qtesla.QteslaProvider;
import qtesla.testing.Fixtures;

@ParameterizedClass
@MethodSource(Fixtures.ENGINES)
class KeyTest {
    @Parameter
    private Engine engine;
    private QteslaProvider provider;
    private KeyPair pair;

    @BeforeEach
    void setUp() throws Exception {
        provider = Fixtures.provider(engine);
        pair = pair(provider, ParameterSet.P_I, 1);
    }

    @Test
    void theGoldenFilesOpenAndAreWrittenAlike() throws Exception {
        for (ParameterSet set : List.of(ParameterSet.P_I, ParameterSet.P_III, ParameterSet.RING_TESLA_I)) {
            if (Fixtures.has(engine, set)) {
                String stem = "golden/" + set;
                QteslaKey secret = (QteslaKey) secretKey(provider, vector(stem + ".key.der"));
                PublicKey key = publicKey(provider, vector(stem + ".pub.der"));
                assertArrayEquals(vector(stem + ".key.der"), secret.getEncoded());
                assertArrayEquals(vector(stem + ".pub.der"), secret.getPublicKey().getEncoded());
                assertTrue(verify(
                        provider.withAllowInsecure(true), key, vector("golden/message.txt"), vector(stem + ".sig")));
            }
        }
    }

    @Test
    void theGoldenObjectStreamOpens() throws Exception {
        KeyPair stored = (KeyPair) deserialise(vector("golden/qTESLA-p-I.ser"));
        assertArrayEquals(vector("golden/qTESLA-p-I.key.der"), stored.getPrivate().getEncoded());
        assertArrayEquals(vector("golden/qTESLA-p-I.pub.der"), stored.getPublic().getEncoded());
    }

    @Test
    void keysCompareByValueAndSurviveSerialising() throws Exception {
        KeyPair other = pair(provider, ParameterSet.P_I, 2);
        for (Key key : List.of(pair.getPrivate(), pair.getPublic())) {
            Object copy = deserialise(serialise(key));
            assertEquals(key, copy);
            assertEquals(key.hashCode(), copy.hashCode());
            assertNotEquals(other.getPrivate(), key);
            assertNotEquals(other.getPublic(), key);
        }
        assertNotEquals(pair.getPrivate(), pair.getPublic());
        assertEquals(engine, ((QteslaProvider) deserialise(serialise(provider))).getEngine());
    }

    @Test
    void aKeyDescribesItselfWithoutItsSecret() {
        QteslaKey key = (QteslaKey) pair.getPrivate();
        assertEquals(List.of("qTESLA", "PKCS#8", "X.509", "qTESLA-p-I"), List.of(key.getAlgorithm(), key.getFormat(),
                pair.getPublic().getFormat(), ((NamedParameterSpec) key.getParams()).getName()));
        String fingerprint = ((QteslaKey) pair.getPublic()).getFingerprint();
        assertEquals("qTESLA-p-I secret key " + fingerprint.substring(0, 16), key.toString());
    }

    @Test
    void aDestroyedKeyDoesNothingAndSparesItsPublicHalf() throws Exception {
        PrivateKey key = pair.getPrivate();
        byte[] signature = sign(provider, key, MESSAGE);
        Signature begun = Signature.getInstance("qTESLA", provider);
        begun.initSign(key);
        assertFalse(key.isDestroyed());
        key.destroy();
        key.destroy();
        assertTrue(key.isDestroyed());
        assertRefused(SignatureException.class, "destroyed", begun::sign);
        assertRefused(InvalidKeyException.class, "destroyed", () -> begun.initSign(key));
        assertRefused(IllegalStateException.class, "destroyed", key::getEncoded);
        assertRefused(java.io.IOException.class, "destroyed", () -> serialise(key));
        assertTrue(verify(provider, pair.getPublic(), MESSAGE, signature));
    }

    @Test
    void theFactoryGivesSpecsAndKeepsToItsSet() throws Exception {
        KeyFactory factory = KeyFactory.getInstance("qTESLA-p-I", provider);
        assertEquals(pair.getPublic(),
                factory.generatePublic(factory.getKeySpec(pair.getPublic(), X509EncodedKeySpec.class)));
        PKCS8EncodedKeySpec spec = factory.getKeySpec(pair.getPrivate(), PKCS8EncodedKeySpec.class);
        assertEquals(pair.getPrivate(), factory.generatePrivate(spec));
        assertRefused(InvalidKeySpecException.class, "X509EncodedKeySpec", () -> factory.generatePublic(spec));
        assertRefused(InvalidKeySpecException.class, "only spec",
                () -> factory.getKeySpec(pair.getPrivate(), X509EncodedKeySpec.class));
        assertRefused(InvalidKeySpecException.class, "not a qTESLA-p-III key",
                () -> KeyFactory.getInstance("qTESLA-p-III", provider).generatePrivate(spec));
    }

    @Test
    void aBadKeyIsRefusedWithItsCause() throws Exception {
        byte[] secret = pair.getPrivate().getEncoded();
        byte[] open = pair.getPublic().getEncoded();
        refuseSecret("empty", new byte[0]);
        refuseSecret("truncated", Arrays.copyOf(secret, 100));
        refuseSecret("follow the last field", Arrays.copyOf(secret, secret.length + 1));
        refuseSecret("a public or an encrypted key", open);
        refuseSecret("a public or an encrypted key", vector("golden/qTESLA-p-I.pbkdf2.der"));
        refuseSecret("PEM", Files.readAllBytes(Fixtures.VECTORS.resolve("golden/qTESLA-p-I.key.pem")));
        refuseSecret("RSA", KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded());
        assertRefused(InvalidKeySpecException.class, "a secret key", () -> publicKey(provider, secret));
        assertRefused(InvalidKeySpecException.class, "a certificate",
                () -> publicKey(provider, vector("interop/1.70-qTESLA-p-I.cert.pem")));

        secret[secret.length - 1] ^= 1;
        refuseSecret("does not match", secret);
        Arrays.fill(secret, 100, 200, (byte) 100);
        refuseSecret("L_S", secret);
        Arrays.fill(open, 100, 200, (byte) -1);
        assertRefused(InvalidKeySpecException.class, "out of range", () -> publicKey(provider, open));
    }

    private void refuseSecret(String cause, byte[] der) {
        assertRefused(InvalidKeySpecException.class, cause, () -> secretKey(provider, der));
    }

    @Test
    void aDamagedHeaderIsRefusedOrStillMeansTheSameKey() throws Exception {
        Random random = new Random(2);
        int refused = 0;
        for (int round = 0; round < 4000; round++) {
            boolean secret = round % 2 == 0;
            Key key = secret ? pair.getPrivate() : pair.getPublic();
            byte[] der = key.getEncoded();
            der[random.nextInt(secret ? 30 : 24)] ^= (byte) (1 + random.nextInt(255));
            try {
                assertEquals(key, secret ? secretKey(provider, der) : publicKey(provider, der));
            } catch (InvalidKeySpecException expected) {
                refused++;
            }
        }
        assertTrue(refused > 3900);
        assertThrows(InvalidKeySpecException.class, () -> publicKey(provider, new byte[] {0x30, (byte) 0x84, -1, -1}));
    }

    private static byte[] serialise(Object object) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) {
            stream.writeObject(object);
        }
        return bytes.toByteArray();
    }

    private static Object deserialise(byte[] bytes) throws Exception {
        return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
    }

    @Test
    void aBlankKeyIsRefused() {
        byte[] publicDer = pair.getPublic().getEncoded();
        byte[] secretDer = pair.getPrivate().getEncoded();
        ParameterSet set = ((QteslaKey) pair.getPublic()).getParameterSet();
        Arrays.fill(publicDer, publicDer.length - set.publicKeyBytes(), publicDer.length, (byte) 0);
        Arrays.fill(secretDer, secretDer.length - set.secretKeyBytes(), secretDer.length, (byte) -1);
        assertRefused(InvalidKeySpecException.class, "blank", () -> Fixtures.publicKey(provider, publicDer));
        assertRefused(InvalidKeySpecException.class, "blank", () -> Fixtures.secretKey(provider, secretDer));
    }
}
