package qtesla.engine.pure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import qtesla.ParameterSet;

class ModulusTest {
    /** The ends of the range, values whose low half is extreme, and random ones. */
    private static int[] stressing(Random random, int most) {
        return IntStream.range(0, 2000).map(i -> {
            int value = i % 2 == 0 ? most - random.nextInt(1 << 17) * (i % 4 / 2) : random.nextInt(most);
            int edged = i % 3 == 0 ? value - 0x10000 & -0x10000 | 0x7fff + random.nextInt(2) : value;
            return random.nextBoolean() ? edged : -edged;
        }).toArray();
    }

    @ParameterizedTest
    @EnumSource(names = {"P_I", "P_III"})
    void aProductHasItsResidueAndStaysBelowQ(ParameterSet set) {
        int q = set.q();
        Random random = new Random(1);
        Modulus modulus = new Modulus(q);
        int[] factors = stressing(random, q / 2);
        Modulus.Constants constants = modulus.constants(factors.length, i -> factors[i]);
        for (int x : stressing(random, 2 * q)) {
            int[] products = IntStream.generate(() -> x).limit(factors.length).toArray();
            modulus.multiply(products, constants);
            for (int i = 0; i < factors.length; i++) {
                assertEquals(0, ((long) x * factors[i] - products[i]) % q);
                assertTrue(Math.abs(products[i]) < q);
            }
        }
    }
}
