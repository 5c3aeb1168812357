package dev.weir.internal.rules;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What an application says of a customer, before a limit has made sense of it.
 *
 * @param name {@link Plans#fold folded}; empty for the base rate, or if there are rates
 * @param rates the customer's own, as they are written
 */
public record ProvidedPlan(String name, List<String> rates, int billingDay) {
  /** The limit's own rate. */
  public static final ProvidedPlan BASE = named("");

  private static final Pattern WITH_DAY = Pattern.compile("(?s)(.*), renewing on (-?\\d{1,9})");
  private static final Pattern RATES =
      Pattern.compile("(?is) *(\\d.*(/| per | every ).*|unlimited *)");
  private static final Pattern QUOTED = Pattern.compile("(?s)\"(.*)\"");

  /** Checks the day. */
  public ProvidedPlan {
    if (billingDay < 1 || billingDay > 31) {
      throw new IllegalArgumentException(
          "a billing day must be from 1 to 31, but is " + billingDay);
    }
  }

  /** One of a limit's plans. */
  public static ProvidedPlan named(String name) {
    return new ProvidedPlan(Plans.fold(name), List.of(), 1);
  }

  /** A customer's own rates. */
  public static ProvidedPlan of(List<String> rates) {
    return new ProvidedPlan("", rates.stream().map(String::strip).toList(), 1);
  }

  /** Reads what {@link #toString} gives, for an application that cannot see Weir's classes. */
  public static ProvidedPlan parse(String text) {
    Matcher withDay = WITH_DAY.matcher(text.strip());
    if (withDay.matches()) {
      return parse(withDay.group(1)).renewingOn(Integer.parseInt(withDay.group(2)));
    }
    Matcher quoted = QUOTED.matcher(text.strip());
    if (quoted.matches()) {
      return named(quoted.group(1));
    }
    return RATES.matcher(text).matches() ? of(List.of(text.split(", ", -1))) : named(text);
  }

  /** The same with another billing day. */
  public ProvidedPlan renewingOn(int day) {
    return new ProvidedPlan(name, rates, day);
  }

  /** Whether it says, in place of rates, that there is no limit. */
  public boolean isUnlimited() {
    return rates.size() == 1 && rates.get(0).equalsIgnoreCase("unlimited");
  }

  /** A name that {@link #parse} would take for anything else is in quotes. */
  @Override
  public String toString() {
    boolean misleads =
        Stream.of(RATES, WITH_DAY, QUOTED).anyMatch(form -> form.matcher(name).matches());
    return (misleads ? '"' + name + '"' : name)
        + String.join(", ", rates)
        + (billingDay == 1 ? "" : ", renewing on " + billingDay);
  }
}
