package dev.weir;

/**
 * A key's usage has reached one of its limit's {@code alert-at} thresholds. It is not meant to be
 * implemented by applications, and may gain methods.
 */
public interface ThresholdEvent {
  /** The limit's name. */
  String limit();

  /** The key, as {@link RateLimiter} takes it. It may be a secret, such as an API key. */
  String key();

  /** The threshold, such as 80 for {@code 80%}. */
  int percent();

  /** The key's usage right after the charge that was found to reach the threshold. */
  Usage usage();
}
