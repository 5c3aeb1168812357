package dev.weir.internal.support;

import java.util.regex.Pattern;

/** Whole numbers as people write them: {@code 1000}, {@code 1,000}, {@code 1_000}. */
public final class Counts {
  private static final Pattern WHOLE =
      Pattern.compile("[-+]?(\\d+|[1-9]\\d{0,2}([,_' ]\\d{3}){1,8})");

  private Counts() {}

  /** Reads a whole number. One that could be read two ways, such as 1.000, is refused. */
  public static long parse(String text) {
    String number = text.strip();
    if (!WHOLE.matcher(number).matches()) {
      throw new IllegalArgumentException(
          Quoting.quote(text) + " is not a whole number; write it in plain digits, as in 1000");
    }
    try {
      return Long.parseLong(number.replaceAll("[,_' ]", ""));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(Quoting.quote(text) + " is too large", e);
    }
  }

  /** Reads a whole number that must lie in a range. */
  public static int between(int least, int most, String text) {
    long number = parse(text);
    if (number < least || number > most) {
      throw new IllegalArgumentException(
          "expected a number from " + least + " to " + most + ", but found " + number);
    }
    return (int) number;
  }
}
