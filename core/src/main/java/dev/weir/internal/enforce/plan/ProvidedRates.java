package dev.weir.internal.enforce.plan;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.engine.SharedTexts;
import dev.weir.internal.rules.ProvidedPlan;
import dev.weir.internal.rules.ResolvedPlan;
import dev.weir.internal.rules.Rule;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Remembers one rate of each period that a limit's provider has given to any customer. The rules do
 * not name these periods, so a reset that cannot ask the provider finds a key's counts by them. It
 * cannot ask from the command line, nor about a key that it knows only by its handle.
 *
 * <p>A limit's list has a line for each period: the id of its states, a space, and the rate.
 */
public final class ProvidedRates {
  private static final int MAX_PERIODS = 100;

  /** Longer than any period, so that the list outlasts the counts that it leads to. */
  private static final long LIFETIME = Duration.ofDays(400).toMillis();

  /** A list is written again so often, since Redis may have missed it or lost it. */
  private static final long RENEWAL = Duration.ofMinutes(1).toMillis();

  private final Map<String, String> lists = new ConcurrentHashMap<>();
  private final Map<String, Long> writtenAt = new ConcurrentHashMap<>();
  private final SharedTexts texts;
  private final InstantSource clock;

  /** Makes one that shares its lists through Redis, if there is one. */
  public ProvidedRates(SharedTexts texts, InstantSource clock) {
    this.texts = texts;
    this.clock = clock;
  }

  /** Takes note of a provider's answer. It may wait for Redis. */
  public void note(Rule rule, ProvidedPlan answer) {
    for (String rate : answer.rates()) {
      planOf(rule, rate).forEach(plan -> note(rule, plan.specs().get(0).id(), rate));
    }
  }

  /** A plan for each period that this server knows of. */
  public List<ResolvedPlan> own(Rule rule) {
    return plans(rule, lists.getOrDefault(rule.name(), ""));
  }

  /**
   * A plan for each period that any server has recorded in Redis.
   *
   * @throws StoreUnavailableException if Redis gives no answer
   */
  public List<ResolvedPlan> shared(Rule rule) {
    return rule.plans().areProvided() ? plans(rule, texts.read(id(rule), id(rule))) : List.of();
  }

  private void note(Rule rule, String states, String rate) {
    String line = states + " " + rate;
    String own = lists.merge(rule.name(), line, ProvidedRates::union);
    long now = clock.millis();
    Long written = writtenAt.get(states);
    if (written != null && Math.abs(now - written) < RENEWAL) {
      return;
    }
    writtenAt.put(states, now);
    try {
      String held = texts.update(id(rule), id(rule), own, LIFETIME, old -> union(old, line));
      // Redis renews the list's lifetime only for a server that knows what it holds.
      lists.merge(rule.name(), held, (known, shared) -> union(shared, known));
    } catch (StoreUnavailableException e) {
      // The provider's next answer with this period tries again.
      writtenAt.remove(states);
    }
  }

  /** The first list, and then the other's periods that it lacks. The oldest give way. */
  private static String union(String list, String more) {
    List<String> lines =
        Stream.concat(list.lines(), more.lines().filter(line -> !hasPeriod(list, line))).toList();
    return lines.stream()
        .skip(Math.max(0, lines.size() - MAX_PERIODS))
        .collect(Collectors.joining("\n"));
  }

  private static boolean hasPeriod(String list, String line) {
    String states = line.substring(0, line.indexOf(' ') + 1);
    return list.lines().anyMatch(each -> each.startsWith(states));
  }

  private static List<ResolvedPlan> plans(Rule rule, String list) {
    return list.lines()
        .flatMap(line -> planOf(rule, line.substring(line.indexOf(' ') + 1)))
        .toList();
  }

  /** Nothing is stored under a rate that the limit does not count. */
  private static Stream<ResolvedPlan> planOf(Rule rule, String rate) {
    try {
      return Stream.of(rule.plans().resolve(ProvidedPlan.of(List.of(rate))))
          .filter(plan -> !plan.specs().isEmpty());
    } catch (IllegalArgumentException uncountable) {
      return Stream.empty();
    }
  }

  private static String id(Rule rule) {
    return rule.sharedName() + ":provided-rates";
  }
}
