package dev.weir.internal.http;

import dev.weir.internal.request.Request;
import dev.weir.internal.rules.Charge;
import dev.weir.internal.rules.Rule;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The limits that a request has been charged to, with the key and cost of each. It lives in a
 * request attribute, so it lasts through every dispatch, and holds only JDK types, so that a filter
 * and the agent can read each other's entries.
 */
final class Ledger {
  private static final String ATTRIBUTE = "dev.weir.charged";

  /** The entry for the least that the client has been told remains. No rule is defined so. */
  private static final String REPORTED = "";

  private final Map<String, Map.Entry<String, Long>> entries;

  private Ledger(Map<String, Map.Entry<String, Long>> entries) {
    this.entries = entries;
  }

  @SuppressWarnings("unchecked") // nobody else writes this attribute
  static Ledger of(Request request) {
    if (request.attribute(ATTRIBUTE) instanceof Map<?, ?> entries) {
      return new Ledger((Map<String, Map.Entry<String, Long>>) entries);
    }
    Map<String, Map.Entry<String, Long>> entries = new ConcurrentHashMap<>(4);
    request.setAttribute(ATTRIBUTE, entries);
    return new Ledger(entries);
  }

  boolean has(Rule rule) {
    return entries.containsKey(rule.definition());
  }

  void add(Charge charge) {
    entries.put(charge.rule().definition(), Map.entry(charge.key(), charge.cost()));
  }

  /** What has been paid toward a charge. It can be redeemed only once. */
  long redeem(Charge charge) {
    Map.Entry<String, Long> paid = entries.get(charge.rule().definition());
    if (paid == null || !paid.getKey().equals(charge.key())) {
      return 0;
    }
    entries.put(charge.rule().definition(), Map.entry(charge.key(), 0L));
    return paid.getValue();
  }

  /** The least that the client has been told remains, or {@link Long#MAX_VALUE}. */
  long reported() {
    Map.Entry<String, Long> least = entries.get(REPORTED);
    return least == null ? Long.MAX_VALUE : least.getValue();
  }

  void report(long remaining) {
    entries.put(REPORTED, Map.entry(REPORTED, remaining));
  }
}
