package qtesla.interop;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static qtesla.testing.Fixtures.MESSAGE;
import static qtesla.testing.Fixtures.assertRefused;
import static qtesla.testing.Fixtures.publicKey;
import static qtesla.testing.Fixtures.secretKey;
import static qtesla.testing.Fixtures.sign;
import static qtesla.testing.Fixtures.vector;
import static qtesla.testing.Fixtures.verify;

import java.io.ByteArrayInputStream;
import java.security.InvalidKeyException;
import java.security.KeyPair;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.Security;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.pqc.jcajce.provider.BouncyCastlePQCProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import qtesla.Engine;
import qtesla.ParameterSet;
import qtesla.QteslaKey;
import qtesla.QteslaProvider;
import qtesla.Status;
import qtesla.testing.Fixtures;

/** The files of three releases, and release 1.70 itself. */
class BouncyCastleTest {
    static Stream<Arguments> files() {
        return Fixtures.engines().flatMap(engine -> Stream.of("1.70-qTESLA-p-I", "1.70-qTESLA-p-III",
                        "1.65-qTESLA-p-I-r2", "1.65-qTESLA-p-III-r2", "1.62-qTESLA-I", "1.62-qTESLA-III")
                .filter(stem -> Fixtures.has(engine, setOf(stem)))
                .map(stem -> Arguments.of(engine, "interop/" + stem, setOf(stem))));
    }

    private static ParameterSet setOf(String stem) {
        return ParameterSet.forName(stem.substring("1.70-".length()));
    }

    private static void install(Provider provider) {
        Security.removeProvider(provider.getName());
        Security.addProvider(provider);
    }

    @AfterEach
    void uninstall() {
        Security.removeProvider("qTESLA");
    }

    @ParameterizedTest
    @MethodSource("files")
    void keysAndSignaturesGiveTheirResults(Engine engine, String stem, ParameterSet set) throws Exception {
        QteslaProvider strict = Fixtures.provider(engine);
        QteslaProvider provider = strict.withAllowInsecure(set.status().needsOptIn());
        Signature named = Signature.getInstance(set.toString(), provider);
        byte[] message = vector(stem + ".msg");
        byte[] stored = vector(stem + ".sig");
        for (String format : List.of(".der", ".pem")) {
            PublicKey key = publicKey(strict, vector(stem + ".pub" + format));
            PrivateKey secret = secretKey(strict, vector(stem + ".key" + format));
            assertEquals(set, ((QteslaKey) secret).getParameterSet());
            assertTrue(verify(named, key, message, stored));
            assertTrue(verify(named, key, MESSAGE, sign(provider, secret, MESSAGE)));
            assertFalse(verify(named, key, MESSAGE, stored));
            if (set.status() == Status.SUPERSEDED) {
                byte[] own = sign(provider, secret, MESSAGE);
                assertRefused(SignatureException.class, "algorithm " + set, () -> verify(provider, key, MESSAGE, own));
                assertFalse(verify(provider, key, message, own));
                Signature later = Signature.getInstance(set.toString().replace("-r2", ""), provider);
                assertRefused(InvalidKeyException.class, "--upgrade", () -> later.initSign(secret));
            } else {
                assertTrue(verify(provider, key, message, stored));
            }
            assertTrue(verify(provider.withAcceptRound2(true), key, message, stored));
            if (set.status().needsOptIn()) {
                assertRefused(InvalidKeyException.class, "withdrawn", () -> verify(strict, key, message, stored));
            }
            if (set == ParameterSet.P_I_R2) {
                assertTrue(verify(named, key, message, vector(stem + ".edge1.sig")));
                assertTrue(verify(named, key, message, vector(stem + ".edge2.sig")));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void certificatesVerifyWithTheOptionsThatTheyNeed(Engine engine, String stem, ParameterSet set) throws Exception {
        QteslaProvider strict = Fixtures.provider(engine);
        Provider fitting = strict.withAllowInsecure(set.status().needsOptIn())
                .withAcceptRound2(set.status() == Status.SUPERSEDED);
        install(fitting);
        X509Certificate authority = certificate(stem + ".cert.pem");
        for (X509Certificate issued : List.of(authority, certificate(stem + ".leaf.pem"))) {
            issued.verify(authority.getPublicKey(), fitting);
            if (set.status() != Status.RECOMMENDED) {
                Class<? extends Exception> refusal =
                        set.status().needsOptIn() ? InvalidKeyException.class : SignatureException.class;
                assertThrows(refusal, () -> issued.verify(authority.getPublicKey(), strict));
            }
        }
    }

    private static X509Certificate certificate(String path) throws Exception {
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(vector(path)));
    }

    @ParameterizedTest
    @MethodSource(Fixtures.ENGINES)
    void theKeyStoreOpens(Engine engine) throws Exception {
        Provider provider = Fixtures.provider(engine);
        install(provider);
        char[] password = "changeit".toCharArray();
        KeyStore store = KeyStore.getInstance(Fixtures.VECTORS.resolve("interop/1.70-qTESLA-p-I.p12").toFile(), password);
        var entry = (KeyStore.PrivateKeyEntry) store.getEntry("qtesla", new KeyStore.PasswordProtection(password));
        assertArrayEquals(vector("interop/1.70-qTESLA-p-I.key.der"), entry.getPrivateKey().getEncoded());
        byte[] signature = sign(provider, entry.getPrivateKey(), MESSAGE);
        assertTrue(verify(provider, entry.getCertificate().getPublicKey(), MESSAGE, signature));
    }

    @ParameterizedTest
    @MethodSource(Fixtures.ENGINES)
    void round1KeysAreRefusedAsSuch(Engine engine) {
        Provider provider = Fixtures.provider(engine);
        for (String set : List.of("III-size", "p-I")) {
            String stem = "interop/refuse/1.62-round1-" + set;
            String cause = "round-1 qTESLA " + set;
            assertRefused(InvalidKeySpecException.class, cause, () -> publicKey(provider, vector(stem + ".pub.pem")));
            assertRefused(InvalidKeySpecException.class, cause, () -> secretKey(provider, vector(stem + ".key.pem")));
        }
    }

    @ParameterizedTest
    @MethodSource(Fixtures.ENGINES)
    void eachSideTakesTheOthersKeysAndSignatures(Engine engine) throws Exception {
        Provider ours = Fixtures.provider(engine);
        Provider theirs = new BouncyCastlePQCProvider();
        for (ParameterSet set : List.of(ParameterSet.P_I, ParameterSet.P_III)) {
            KeyPair pair = Fixtures.pair(ours, set, 1);
            PublicKey theirPublic = publicKey(theirs, pair.getPublic().getEncoded());
            PrivateKey theirSecret = secretKey(theirs, pair.getPrivate().getEncoded());
            byte[] signature = sign(ours, theirSecret, MESSAGE);
            assertTrue(verify(theirs, theirPublic, MESSAGE, signature));
            assertFalse(verify(theirs, theirPublic, new byte[1], signature));
            assertTrue(verify(ours, theirPublic, MESSAGE, sign(theirs, theirSecret, MESSAGE)));
        }
    }
}
