package dev.weir.internal.enforce;

import dev.weir.internal.engine.UnappliedLimits;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.rules.key.ValueExtractor;
import dev.weir.internal.support.Quoting;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Lists the limits whose key no caller has had, for as long as that is so. */
public final class MissingKeys {
  private final UnappliedLimits unapplied;
  private Set<String> listed = Set.of();

  /** Makes one that has listed nothing. */
  public MissingKeys(UnappliedLimits unapplied) {
    this.unapplied = unapplied;
  }

  /** Brings the list up to date with the limits in force. */
  public synchronized void check(Collection<Rule> limits) {
    Map<String, String> reasons = new HashMap<>();
    for (Rule rule : limits) {
      rule.key()
          .neverFound()
          .ifPresent(
              source ->
                  reasons.put(
                      "limit " + Quoting.quote(rule.name()) + " by " + source,
                      reason(rule, source)));
    }
    listed.stream().filter(subject -> !reasons.containsKey(subject)).forEach(unapplied::clear);
    reasons.forEach(unapplied::report);
    listed = reasons.keySet();
  }

  private static String reason(Rule rule, ValueExtractor source) {
    String result =
        switch (rule.key().ifMissing()) {
          case IP -> "counted by address";
          case SKIP -> "not counted";
          case REJECT -> "refused";
        };
    return "no caller so far has had that value, so all are " + result + ". " + likelyCause(source);
  }

  private static String likelyCause(ValueExtractor source) {
    return switch (source.kind()) {
      case HEADER, COOKIE -> "Its name may be misspelt, or a proxy may remove it";
      case QUERY, FORM, JSON ->
          "Its name may be misspelt, or clients may send it in another part of the request";
      case PRINCIPAL -> "If users have logged in, Weir's filter may stand before authentication";
      case BASIC_USER -> "Clients may log in another way, or a proxy may remove Authorization";
      case CLAIM -> "Its name may be misspelt, or Weir's filter may stand before authentication";
      case ATTRIBUTE ->
          "Its name may be misspelt, or it may be set only after Weir's filter has run";
      case RESOLVER ->
          "The resolver may not be there, may fail, or may need what is set only later";
      case PATH -> "The handler's path may have no such variable";
      case ARG -> "The method may have no such argument or property, or it may always be null";
      case IP, GLOBAL -> "The connection has no IP address, as on a Unix socket";
    };
  }
}
