package dev.weir;

import dev.weir.internal.config.Rates;
import dev.weir.internal.rules.ProvidedPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one customer is allowed: a plan of the rules file, or rates of the customer's own. It is
 * immutable, and plans with the same settings are equal.
 */
public final class Plan {
  final ProvidedPlan terms;

  private Plan(ProvidedPlan terms) {
    this.terms = terms;
  }

  /**
   * One of the limit's {@code plans}, named in any letter case. A name that the limit does not have
   * is logged, and gets the limit's own rate.
   *
   * @throws IllegalArgumentException if the name is blank
   */
  public static Plan named(String name) {
    if (name.isBlank()) {
      throw new IllegalArgumentException("a plan's name must not be blank");
    }
    return new Plan(ProvidedPlan.named(name));
  }

  /**
   * Rates as the rules file has them, such as {@code "20/s"} and {@code "50000/month"}, or {@code
   * "unlimited"}. They are counted by the limit's algorithm, in its time zone. If the limit has a
   * plan named {@code unlimited}, the word means that plan.
   *
   * @throws IllegalArgumentException if there is none, or one is not a rate
   */
  public static Plan of(String... rates) {
    if (rates.length == 0) {
      throw new IllegalArgumentException("a plan needs a rate, as in 100/min");
    }
    ProvidedPlan terms = ProvidedPlan.of(List.of(rates));
    if (!terms.isUnlimited()) {
      terms.rates().forEach(Rates::check);
    }
    return new Plan(terms);
  }

  /**
   * The same plan, whose monthly rates renew on this day and not on the first. A month that is too
   * short renews on its last day.
   *
   * <p>If a customer's day changes, the period in progress keeps its end and its usage. The next
   * one runs to the first new billing day that is at least a month later.
   *
   * @throws IllegalArgumentException if the day is not from 1 to 31
   */
  public Plan renewingOn(int dayOfMonth) {
    return new Plan(terms.renewingOn(dayOfMonth));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Plan plan && terms.equals(plan.terms);
  }

  @Override
  public int hashCode() {
    return terms.hashCode();
  }

  /**
   * As in {@code pro} or {@code 20/s, 50000/month, renewing on 19}. A name that could be taken for
   * rates is in quotes, as in {@code "unlimited"}.
   */
  @Override
  public String toString() {
    return terms.toString();
  }
}
