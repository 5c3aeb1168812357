package dev.weir.internal.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.internal.store.Keys;
import dev.weir.internal.support.Digests;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Names keys in Redis: {@code prefix:v1:{subject}:id}. The subject is a hash of the caller's key,
 * so that secrets stay out of Redis, no text can steer the cluster's hash slot, and all limits of
 * one caller share a hash slot.
 */
public final class KeyScheme {
  private static final int SUBJECT_BYTES = 16;
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

  private final String prefix;
  private final byte[] secret;

  /** To make one costs more than a hash. It is a class of the JDK, so it holds none of Weir's. */
  @SuppressWarnings("ThreadLocalUsage") // each scheme has its own secret
  private final ThreadLocal<Mac> macs = ThreadLocal.withInitial(this::newMac);

  /** Makes one whose hashes are keyed, unless the secret is empty. */
  public KeyScheme(String prefix, String secret) {
    this.prefix = prefix;
    this.secret = secret.getBytes(UTF_8);
  }

  /** The hash of a caller's key, which may itself stand for one. */
  public String subjectOfKey(String key) {
    String known = Keys.subjectIn(key);
    return known == null ? subject(key) : known;
  }

  /** The hash of a text. */
  public String subject(String key) {
    return BASE64.encodeToString(Arrays.copyOf(hash(Keys.bytes(key)), SUBJECT_BYTES));
  }

  /** The name of one key of something whose keys must all share a slot. */
  public String member(String id, String key) {
    return name(subject(id), id) + ":" + subjectOfKey(key);
  }

  /** The name of a subject's key. */
  public String name(String subject, String id) {
    return prefix + ":v1:{" + subject + "}:" + id;
  }

  /** The subject in the name of a key. */
  static String subjectIn(String name) {
    return name.substring(name.indexOf('{') + 1, name.indexOf('}'));
  }

  static boolean haveOneSubject(List<String> names) {
    return names.size() == 1 || names.stream().map(KeyScheme::subjectIn).distinct().count() == 1;
  }

  private byte[] hash(byte[] key) {
    return secret.length == 0 ? Digests.sha256(key) : macs.get().doFinal(key);
  }

  private Mac newMac() {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(secret, "HmacSHA256"));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java has HmacSHA256", e);
    }
  }
}
