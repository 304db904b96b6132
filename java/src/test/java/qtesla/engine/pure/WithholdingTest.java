package qtesla.engine.pure;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.security.SignatureException;
import org.junit.jupiter.api.Test;
import qtesla.ParameterSet;

class WithholdingTest {
    @Test
    void aFaultySignatureIsWipedAndWithheld() throws Exception {
        SecretPart key = SecretPart.fresh(Suite.of(ParameterSet.P_I), 1);
        byte[] digest = new byte[40];
        byte[] signature = Signing.sign(key, key.filter, digest, new byte[32], true, 1);
        assertSame(signature, key.publicPart.vouchFor(digest, signature));

        signature[0] ^= 1;
        assertThrows(SignatureException.class, () -> key.publicPart.vouchFor(digest, signature));
        assertArrayEquals(new byte[signature.length], signature);
    }
}
