package qtesla.engine.pure;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import qtesla.ParameterSet;
import qtesla.testing.Fixtures;

class FilterTest {
    private static final byte[] DIGEST = new byte[40];

    private static SecretPart key(ParameterSet set) {
        return SecretPart.generate(Suite.of(set), Suite.of(set).gaussian, new byte[32], 1);
    }

    private static byte[] sign(SecretPart key, Filter filter, int index) throws Exception {
        return Signing.sign(key, filter, DIGEST, ByteBuffer.allocate(32).putInt(index).array(), false, 1);
    }

    @ParameterizedTest
    @EnumSource(names = {"P_I", "P_III"})
    void theFilterIsOnAndChangesNoSignature(ParameterSet set) throws Exception {
        SecretPart key = key(set);
        assertTrue(key.filter.yBound < set.b());
        for (int index = 0; index < 300; index++) {
            assertArrayEquals(sign(key, new Filter(set, set.s()), index), sign(key, key.filter, index));
        }
    }

    @Test
    void aShortReachChangesSomeAndAllVerify() throws Exception {
        SecretPart key = key(ParameterSet.P_III);
        int changed = 0;
        for (int index = 0; index < 300; index++) {
            byte[] signature = sign(key, new Filter(ParameterSet.P_III, 10), index);
            assertTrue(key.publicPart.verify(DIGEST, signature));
            changed += Arrays.equals(signature, sign(key, key.filter, index)) ? 0 : 1;
        }
        assertTrue(changed > 0);
    }

    @ParameterizedTest
    @EnumSource(names = {"P_I", "P_III"})
    void aKeyLosesTheFilterWhereItDoesInTheCore(ParameterSet set) throws Exception {
        JsonElement file = JsonParser.parseString(Files.readString(Fixtures.VECTORS.resolve("filter.json")));
        JsonObject limit = file.getAsJsonObject().getAsJsonObject(set.toString());
        int[][] secrets = new int[2][set.n()];
        int most = limit.get("most_of_magnitude_12").getAsInt();
        Arrays.fill(secrets[1], 0, most, -12);
        assertEquals(set.b() - set.s() + limit.get("t").getAsInt(), Filter.forKey(Suite.of(set), secrets).yBound);
        secrets[1][most] = 12;
        assertEquals(set.b(), Filter.forKey(Suite.of(set), secrets).yBound);
    }
}
