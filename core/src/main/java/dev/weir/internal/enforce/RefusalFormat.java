package dev.weir.internal.enforce;

import java.util.Optional;

/**
 * How refusals are sent.
 *
 * @param status in place of 429
 * @param body in place of Weir's for a 429, with {@code {limit}} and {@code {retry-after}} filled
 *     in
 * @param contentType that body's
 */
public record RefusalFormat(int status, Optional<String> body, String contentType) {
  public static final int DEFAULT_STATUS = RefusalReason.TOO_MANY_REQUESTS;
}
