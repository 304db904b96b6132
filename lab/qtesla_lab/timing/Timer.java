import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Security;
import java.security.Signature;
import java.util.Map;
import java.util.Scanner;
import java.util.StringJoiner;
import qtesla.QteslaProvider;

/**
 * Usage: Timer SET ENGINE MESSAGE_BYTES, or for the JDK's own schemes Timer RSA|EC BITS MESSAGE_BYTES.
 * Warms up and prints a line. Then it answers each line {@code OPERATION COUNT} with that many times
 * in nanoseconds.
 */
final class Timer {
    private static final long WARM_UP_NANOS = 1_500_000_000L;
    private static final Map<String, String> JDK_SIGNATURES = Map.of("RSA", "SHA384withRSA", "EC", "SHA384withECDSA");

    private final KeyPairGenerator generator;
    private final Signature signer;
    private final Signature verifier;
    private final byte[] message;
    private byte[] signature;

    private Timer(String algorithm, String variant, int messageBytes) throws GeneralSecurityException {
        String jdkSignature = JDK_SIGNATURES.get(algorithm);
        if (jdkSignature == null) {
            Security.addProvider(new QteslaProvider().configure("allowInsecure=true,engine=" + variant));
        }
        generator = KeyPairGenerator.getInstance(algorithm);
        if (jdkSignature != null) {
            generator.initialize(Integer.parseInt(variant));
        }
        KeyPair pair = generator.generateKeyPair();
        signer = Signature.getInstance(JDK_SIGNATURES.getOrDefault(algorithm, algorithm));
        signer.initSign(pair.getPrivate());
        verifier = Signature.getInstance(signer.getAlgorithm());
        verifier.initVerify(pair.getPublic());
        message = new byte[messageBytes];
    }

    private long time(String operation) throws GeneralSecurityException {
        long start = System.nanoTime();
        switch (operation) {
            case "keygen" -> generator.generateKeyPair();
            case "sign" -> {
                signer.update(message);
                signature = signer.sign();
            }
            default -> {
                verifier.update(message);
                if (!verifier.verify(signature)) {
                    throw new GeneralSecurityException("a valid signature was refused");
                }
            }
        }
        return System.nanoTime() - start;
    }

    public static void main(String[] arguments) throws GeneralSecurityException {
        Timer timer = new Timer(arguments[0], arguments[1], Integer.parseInt(arguments[2]));
        for (String operation : new String[] {"keygen", "sign", "verify"}) {
            // Making one RSA key was warm-up enough.
            boolean isWarm = operation.equals("keygen") && arguments[0].equals("RSA");
            for (long spent = 0; !isWarm && spent < WARM_UP_NANOS; ) {
                spent += timer.time(operation);
            }
        }
        System.out.println("ready");
        for (Scanner requests = new Scanner(System.in); requests.hasNext(); ) {
            String operation = requests.next();
            StringJoiner times = new StringJoiner(" ");
            for (int left = Integer.parseInt(requests.next()); left > 0; left--) {
                times.add(Long.toString(timer.time(operation)));
            }
            System.out.println(times);
        }
    }
}
