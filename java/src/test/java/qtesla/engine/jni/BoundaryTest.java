package qtesla.engine.jni;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static qtesla.testing.Fixtures.assertRefused;

import java.security.ProviderException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Calls that the provider never makes still end in exceptions. */
class BoundaryTest {
    @BeforeAll
    static void load() {
        assertNull(NativeLibrary.failure());
    }

    @Test
    void aPanicBecomesAnExceptionAndTheEngineGoesOn() throws Exception {
        long key = NativeCalls.generate("qTESLA-p-I", new byte[32], 1, false);
        assertRefused(ProviderException.class, "panicked: a seed has 32 bytes",
                () -> NativeCalls.sign(key, 0, new byte[0], 0, new byte[31], true));
        assertEquals(2592, NativeCalls.sign(key, 0, new byte[0], 0, new byte[32], true).length);
        NativeCalls.free(key);
    }

    @Test
    void wrongArgumentsAreRefused() {
        assertRefused(ProviderException.class, "qTESLA-p-III",
                () -> NativeCalls.generate("RSA", new byte[32], 1, false));
        assertThrows(ProviderException.class, () -> NativeCalls.generate("qTESLA-p-I", new byte[3], 1, false));
        long key = NativeCalls.generate("qTESLA-p-I", new byte[32], 1, false);
        assertThrows(RuntimeException.class, () -> NativeCalls.verify(key, 0, new byte[1], 2, new byte[0]));
        NativeCalls.free(key);
    }
}
