package dev.weir.internal.http;

import dev.weir.internal.request.Request;
import dev.weir.internal.rules.Rule;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The limits that a request has been charged to, with the key of each. It lives in a request
 * attribute, so it lasts through every dispatch, and holds only JDK types, so that a filter and the
 * agent can read each other's entries.
 */
final class Ledger {
  private static final String ATTRIBUTE = "dev.weir.charged";

  /** No key is spelled like this. */
  private static final String REDEEMED = "\0";

  private final Map<String, String> keys;

  private Ledger(Map<String, String> keys) {
    this.keys = keys;
  }

  @SuppressWarnings("unchecked") // nobody else writes this attribute
  static Ledger of(Request request) {
    if (request.attribute(ATTRIBUTE) instanceof Map<?, ?> keys) {
      return new Ledger((Map<String, String>) keys);
    }
    Map<String, String> keys = new ConcurrentHashMap<>(2);
    request.setAttribute(ATTRIBUTE, keys);
    return new Ledger(keys);
  }

  boolean has(Rule rule) {
    return keys.containsKey(rule.definition());
  }

  boolean redeem(Rule rule, String key) {
    return keys.replace(rule.definition(), key, REDEEMED);
  }

  void add(Rule rule, String key) {
    keys.put(rule.definition(), key);
  }
}
