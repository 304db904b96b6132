package qtesla.keyfile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static qtesla.testing.Fixtures.assertRefused;
import static qtesla.testing.Fixtures.secretKey;

import java.nio.ByteBuffer;
import java.security.KeyPair;
import java.security.Provider;
import java.security.spec.InvalidKeySpecException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import qtesla.Engine;
import qtesla.ParameterSet;
import qtesla.testing.Fixtures;

/** Secret keys that carry their public key: Open Quantum Safe's layout, and PKCS#8 version 2. */
class LayoutsTest {
    @ParameterizedTest
    @CsvSource({"NATIVE,P_I,10", "JAVA,P_III,20", "JAVA,P_I_R2,10", "NATIVE,P_III_R2,20",
        "JAVA,P_I_R2,1", "NATIVE,P_III_R2,4"})
    void aStoredPublicKeyMustBelongToTheSecretOne(Engine engine, ParameterSet set, int arc) throws Exception {
        Provider provider = Fixtures.provider(engine);
        String oid = "1.3.6.1.4.1.311.89.2.2." + arc;
        KeyPair pair = Fixtures.pair(provider, set, 1);
        byte[] secret = KeyFile.readSecret(pair.getPrivate().getEncoded()).raw;
        byte[] own = KeyFile.readPublic(pair.getPublic().getEncoded(), null).raw;
        byte[] other = KeyFile.readPublic(Fixtures.pair(provider, set, 2).getPublic().getEncoded(), null).raw;

        assertEquals(pair.getPrivate(), secretKey(provider, appended(oid, secret, own)));
        assertEquals(pair.getPrivate(), secretKey(provider, attached(oid, secret, own)));
        for (byte[] mismatched : new byte[][] {appended(oid, secret, other), attached(oid, secret, other)}) {
            assertRefused(InvalidKeySpecException.class, "does not belong", () -> secretKey(provider, mismatched));
        }
        assertRefused(InvalidKeySpecException.class, "hybrid",
                () -> secretKey(provider, appended("1.3.6.1.4.1.311.89.2.2." + (arc + 1), secret, own)));
    }

    private static byte[] appended(String oid, byte[] secret, byte[] open) {
        return pkcs8(0, oid, ByteBuffer.allocate(secret.length + open.length).put(secret).put(open).array());
    }

    private static byte[] attached(String oid, byte[] secret, byte[] open) {
        return pkcs8(1, oid, secret.clone(), Der.field(0x81, new byte[1], open.clone()));
    }

    private static byte[] pkcs8(int version, String oid, byte[] key, byte... rest) {
        return Der.field(Der.SEQUENCE, Der.field(Der.INTEGER, new byte[] {(byte) version}),
                Der.field(Der.SEQUENCE, Der.oid(oid)), Der.field(Der.OCTET_STRING, Der.field(Der.OCTET_STRING, key)),
                rest);
    }
}
