package dev.weir.internal.cli.replay;

import dev.weir.internal.store.algorithm.Rate;
import java.util.List;
import java.util.Map;

/**
 * What a replay has found.
 *
 * @param outside requests that were not for the context path
 * @param late lines that came too far out of order, and were left out
 * @param skipped the limits that a log cannot feed, with the reason
 */
public record Report(
    long requests,
    long refused,
    long outside,
    long late,
    BadLines unreadable,
    Timeline timeline,
    List<Limit> limits,
    Map<String, String> skipped) {

  /** The findings for one limit. If its clients were sampled, their numbers are estimates. */
  record Limit(
      String name,
      boolean shadow,
      long requests,
      long refused,
      Clients clients,
      List<TopRefused.Row> offenders,
      List<String> notes) {}

  /** The permits in place of a rate's that would have spared 99% and 99.9% of the clients. */
  record Sparing(Rate rate, long most, long nearlyAll) {
    /** For a bucket it is the burst that changes. */
    String with(long permits) {
      return new Rate(rate.algorithm(), permits, rate.period(), rate.calendar(), rate.refill())
          .toString();
    }
  }
}
