package dev.weir.internal.rules;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a {@code refusal} section puts in place of Weir's own response.
 *
 * @param body with {@code {limit}} and {@code {retry-after}} still to be filled in
 * @param contentType that body's, if it is stated
 */
public record RefusalFormat(
    Optional<Integer> status, Optional<String> body, Optional<String> contentType) {
  /** It replaces nothing. */
  public static final RefusalFormat USUAL =
      new RefusalFormat(Optional.empty(), Optional.empty(), Optional.empty());

  private static final Pattern JSON = Pattern.compile("\\{\\s*\"");

  /** Takes from another the keys that this one leaves out. */
  public RefusalFormat orElse(RefusalFormat other) {
    return equals(USUAL)
        ? other
        : new RefusalFormat(
            status.or(other::status), body.or(other::body), contentType.or(other::contentType));
  }

  /** The body's type as it is stated, or else as the start of the body suggests. */
  public String bodyType() {
    return contentType.orElseGet(() -> guessType(body.orElse("").stripLeading()));
  }

  private static String guessType(String body) {
    if (JSON.matcher(body).lookingAt()) {
      return "application/json";
    }
    return body.startsWith("<") ? "text/html;charset=utf-8" : "text/plain;charset=utf-8";
  }
}
