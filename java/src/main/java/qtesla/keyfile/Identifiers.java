package qtesla.keyfile;

import java.security.InvalidKeyException;
import java.util.ArrayList;
import java.util.List;
import qtesla.ParameterSet;

/** Object identifiers: ours, and those that other libraries used. */
public final class Identifiers {
    private static final String BOUNCY_CASTLE = "1.3.6.1.4.1.22554.2.4.";
    private static final String OPEN_QUANTUM_SAFE = "1.3.6.1.4.1.311.89.2.2.";
    /** Bouncy Castle 1.61 and 1.62 stored qTESLA-I's secrets one bit wider, under this identifier. */
    static final String WIDE_SECRETS = BOUNCY_CASTLE + 1;

    private Identifiers() {}

    /** The identifiers that mean {@code set} by default. */
    public static List<String> readAs(ParameterSet set) {
        List<String> identifiers = new ArrayList<>();
        identifiers.add(set.oid());
        switch (set) {
            case P_I -> identifiers.add(OPEN_QUANTUM_SAFE + 10);
            case P_III -> identifiers.add(OPEN_QUANTUM_SAFE + 20);
            case P_I_R2 -> identifiers.add(OPEN_QUANTUM_SAFE + 1);
            case P_III_R2 -> identifiers.add(OPEN_QUANTUM_SAFE + 4);
            case I -> identifiers.add(WIDE_SECRETS);
            case III -> identifiers.add(BOUNCY_CASTLE + 3);
            default -> { }
        }
        return identifiers;
    }

    /** The older revision that other libraries kept under the identifiers of {@code set}, or null. */
    public static ParameterSet round2Of(ParameterSet set) {
        return switch (set) {
            case P_I -> ParameterSet.P_I_R2;
            case P_III -> ParameterSet.P_III_R2;
            default -> null;
        };
    }

    static ParameterSet setOf(String oid) throws InvalidKeyException {
        for (ParameterSet set : ParameterSet.values()) {
            if (readAs(set).contains(oid)) {
                return set;
            }
        }
        throw new InvalidKeyException("this is " + describe(oid));
    }

    private static String describe(String oid) {
        return switch (oid) {
            case BOUNCY_CASTLE + 2 -> round1("III-size");
            case BOUNCY_CASTLE + 4 -> round1("p-I");
            case BOUNCY_CASTLE + 5 -> round1("p-III");
            case OPEN_QUANTUM_SAFE + 2, OPEN_QUANTUM_SAFE + 11 -> hybrid("p256_qteslapi");
            case OPEN_QUANTUM_SAFE + 5, OPEN_QUANTUM_SAFE + 21 -> hybrid("p384_qteslapiii");
            case OPEN_QUANTUM_SAFE + 3, OPEN_QUANTUM_SAFE + 12 -> hybrid("rsa3072_qteslapi");
            case OPEN_QUANTUM_SAFE + 6, OPEN_QUANTUM_SAFE + 7 -> round1("III-speed");
            case "1.2.840.113549.1.1.1" -> "an RSA key, not a qTESLA key";
            case "1.2.840.10045.2.1" -> "an elliptic-curve key, not a qTESLA key";
            default -> "a key of algorithm " + oid + ", not a qTESLA key";
        };
    }

    private static String hybrid(String name) {
        return "a key of Open Quantum Safe's hybrid " + name + ", which this provider does not support";
    }

    private static String round1(String name) {
        return "a round-1 qTESLA " + name + " key; that set changed in round 2 and is not supported";
    }
}
