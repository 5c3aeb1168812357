package dev.weir.internal.rules.key;

import java.text.Normalizer;
import java.util.Locale;

/** Makes one key of the ways to write one value. */
public enum Normalization {
  NONE,
  /** Trims, and folds letter case and Unicode's compatibility forms. */
  LOWERCASE,
  /** Keeps the digits, without leading zeros, so that +49 (0) 30 and 004930 agree. */
  PHONE;

  /** The normal form, which may be empty. */
  public String apply(String value) {
    return switch (this) {
      case NONE -> value;
      case LOWERCASE -> lowercase(value);
      case PHONE -> digits(value.replace("(0)", ""));
    };
  }

  /** By way of upper case, which merges letters such as the two lower-case sigmas. */
  private static String lowercase(String value) {
    String folded = Normalizer.normalize(value, Normalizer.Form.NFKC).toUpperCase(Locale.ROOT);
    // The Turkish capital I with a dot would keep its dot as a second character.
    return folded.toLowerCase(Locale.ROOT).replace("i\u0307", "i").strip().trim();
  }

  private static String digits(String value) {
    StringBuilder digits = new StringBuilder();
    value
        .codePoints()
        .map(c -> Character.digit(c, 10))
        .filter(digit -> digit > 0 || (digit == 0 && !digits.isEmpty()))
        .forEachOrdered(digits::append);
    return digits.toString();
  }
}
