package qtesla.engine.pure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import qtesla.ParameterSet;
import qtesla.testing.Fixtures;

class GaussianTest {
    @ParameterizedTest
    @EnumSource(names = {"P_I", "P_III"})
    void inputsAtTheTablesRowsGiveTheAuthorsValues(ParameterSet set) throws Exception {
        JsonElement file = JsonParser.parseString(Files.readString(Fixtures.VECTORS.resolve("rare-paths.json")));
        int checked = 0;
        for (JsonElement element : file.getAsJsonObject().getAsJsonArray(set.toString())) {
            JsonObject item = element.getAsJsonObject();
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
}
