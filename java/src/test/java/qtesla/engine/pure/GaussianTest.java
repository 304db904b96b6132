package qtesla.engine.pure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import qtesla.ParameterSet;
import qtesla.testing.Fixtures;

class GaussianTest {
    @ParameterizedTest
    @EnumSource(names = {"P_I", "P_III"})
    void inputsAtTheTablesRowsGiveTheAuthorsValues(ParameterSet set) throws Exception {
        int checked = 0;
        for (JsonObject item : cases(set).toList()) {
            if (item.has("sample")) {
                byte[] input = HexFormat.of().parseHex(item.get("sampler_bytes").getAsString());
                int[] samples = new int[512];
                Suite.of(set).gaussian.fromBytes(Arrays.copyOf(input, samples.length * input.length), samples, 0);
                assertEquals(item.get("sample").getAsLong(), samples[0], item.get("what").getAsString());
                checked++;
            }
        }
        assertTrue(checked > 0);
    }

    @ParameterizedTest
    @EnumSource(names = {"P_I", "P_III"})
    void theCorrectedComparisonGivesTheCoresKey(ParameterSet set) throws Exception {
        JsonObject item = cases(set).filter(one -> one.has("corrected_sk_sha256")).findFirst().orElseThrow();
        Suite suite = Suite.of(set);
        byte[] seed = HexFormat.of().parseHex(item.get("keygen_seed").getAsString());
        byte[] key = SecretPart.generate(suite, suite.gaussian.corrected(), seed, 1).bytes;
        String digest = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(key));
        assertEquals(item.get("corrected_sk_sha256").getAsString(), digest);
    }

    private static Stream<JsonObject> cases(ParameterSet set) throws IOException {
        JsonElement file = JsonParser.parseString(Files.readString(Fixtures.VECTORS.resolve("rare-paths.json")));
        return file.getAsJsonObject().getAsJsonArray(set.toString()).asList().stream().map(JsonObject.class::cast);
    }
}
