package dev.weir.internal.text;

import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Reads keywords as people type them, and guesses what a wrong one was meant to be. */
public final class Spelling {
  private Spelling() {}

  /** The keyword's plain form: {@code Sliding_Window} is {@code sliding-window}. */
  public static String keyword(String text) {
    return text.strip().toLowerCase(Locale.ROOT).replace('_', '-').replace(' ', '-');
  }

  /** The choice whose {@code toString} the text names, in any letter case. */
  public static <T> T choose(String what, String text, List<T> choices) {
    for (T choice : choices) {
      if (keyword(choice.toString()).equals(keyword(text))) {
        return choice;
      }
    }
    List<String> known = choices.stream().map(choice -> keyword(choice.toString())).toList();
    throw new IllegalArgumentException(unknown(what, text, known));
  }

  /** A message about an unknown word, with the likely fix or else all the choices. */
  public static String unknown(String what, String word, Collection<String> known) {
    String message = "unknown " + what + " " + Quoting.quote(word);
    String typed = keyword(word);
    String nearest = null;
    int least = Math.min(3, typed.length() / 3 + 1) + 1;
    for (String candidate : known) {
      boolean shortened = typed.length() > 2 && candidate.startsWith(typed);
      int distance = shortened ? 1 : distance(typed, keyword(candidate));
      if (distance < least) {
        least = distance;
        nearest = candidate;
      }
    }
    if (nearest != null) {
      return message + "; did you mean \"" + nearest + "\"?";
    }
    return known.isEmpty() ? message : message + "; expected one of: " + String.join(", ", known);
  }

  /** The letters to add, drop or change to turn one word into the other. */
  private static int distance(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int change = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(change, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
