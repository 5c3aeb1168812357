package dev.weir.samples.frameworks;

import dev.weir.annotation.RateLimit;
import java.io.IOException;

/** The limited method behind every endpoint that tests the handling of exceptions. */
final class Work {
  private Work() {}

  @RateLimit(
      name = "work",
      value = "1/h",
      key = "arg:0",
      algorithm = RateLimit.Algorithm.FIXED_WINDOW)
  static String plain(String key) {
    if (key.startsWith("broken")) {
      throw new IllegalStateException("not a refusal");
    }
    return "done";
  }

  static String wrapped(String key) {
    try {
      return plain(key);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(new IOException(e));
    }
  }
}
