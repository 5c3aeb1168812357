package dev.weir.internal.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.internal.store.Keys;
import dev.weir.internal.support.Digests;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * Names a key without revealing it. A handle is an at sign, the key's subject in Redis, and a short
 * fingerprint. The fingerprint is cheap to work out, so it rules most keys out before they are
 * hashed.
 */
public final class Handles {
  private static final Pattern HANDLE = Pattern.compile("@[\\w-]{22}[0-9a-f]{5}");
  private static final int SUBJECT_END = 23;

  private final KeyScheme scheme;

  /** It follows from the secret, so that a fingerprint is no help in guessing a key. */
  private final long multiplier;

  /** Makes the handles that go with some keys in Redis. */
  public Handles(KeyScheme scheme) {
    this.scheme = scheme;
    this.multiplier =
        ByteBuffer.wrap(Digests.sha256(scheme.subject("fingerprint").getBytes(UTF_8))).getLong()
            | 1;
  }

  /** Whether a text has the form of one. */
  public static boolean isHandle(String text) {
    return HANDLE.matcher(text).matches();
  }

  /** What Redis can be asked about in place of a handle's key. */
  public static String standIn(String handle) {
    return Keys.ofSubject(handle.substring(1, SUBJECT_END));
  }

  /** The fingerprint of a handle's key. */
  public static int fingerprintIn(String handle) {
    return Integer.parseInt(handle.substring(SUBJECT_END), 16);
  }

  /** A key's handle. */
  public String of(String key) {
    return "@" + scheme.subject(key) + HexFormat.of().toHexDigits(fingerprint(key), 5);
  }

  /** A key's fingerprint, which has 20 bits. */
  public int fingerprint(String key) {
    return (int) ((key.hashCode() * multiplier) >>> 44);
  }
}
