package dev.weir.internal.enforce.plan;

import dev.weir.internal.engine.UnappliedLimits;
import dev.weir.internal.rules.ProvidedPlan;
import dev.weir.internal.rules.ResolvedPlan;
import dev.weir.internal.rules.Rule;
import dev.weir.internal.store.Keys;
import dev.weir.internal.store.Leasing;
import dev.weir.internal.store.LimitSpec;
import dev.weir.internal.store.algorithm.Calendar;
import dev.weir.internal.store.redis.Handles;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What operators have changed of one limit. A key is known here by its handle's stand-in. */
final class LimitOverlay {
  private static final int MAX_REMEMBERED = 1_000;
  private static final int MAX_LISTED = 200;

  /** Two objects, compared by identity, since a plan is slow to hash. */
  private record Sources(Object first, Object second) {
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
      return other instanceof Sources sources && first == sources.first && second == sources.second;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(first) * 31 + System.identityHashCode(second);
    }
  }

  @Nullable Mode mode;

  private final Fingerprints fingerprints = new Fingerprints();
  private final Set<String> blocked = new HashSet<>();
  private final Map<String, ProvidedPlan> overrides = new HashMap<>();
  private final Set<ProvidedPlan> distinctRates = new HashSet<>();
  private final Map<Sources, ResolvedPlan> remembered = new ConcurrentHashMap<>();
  private final ResolvedPlan block;
  private final Handles handles;
  private final UnappliedLimits unapplied;

  LimitOverlay(String limit, Handles handles, UnappliedLimits unapplied) {
    this.block = new ResolvedPlan("blocked", List.of(LimitSpec.ofBlock(limit)));
    this.handles = handles;
    this.unapplied = unapplied;
  }

  void block(String handle) {
    blocked.add(note(handle));
  }

  void override(String handle, ProvidedPlan rates) {
    overrides.put(note(handle), rates);
    if (distinctRates.size() < MAX_LISTED) {
      distinctRates.add(rates);
    }
  }

  boolean blocks(String key) {
    return blocked.contains(standIn(key));
  }

  boolean names(String key) {
    String standIn = standIn(key);
    return blocked.contains(standIn) || overrides.containsKey(standIn);
  }

  /** The plans of the overrides. Of very many different ones it gives only the oldest. */
  List<ResolvedPlan> plans(Rule rule) {
    ResolvedPlan base = rule.plans().base();
    return distinctRates.stream()
        .map(
            rates ->
                remember(new Sources(base, rates), () -> inMode(overridden(rule, rates, base))))
        .toList();
  }

  /** A block holds whatever the mode is. */
  ResolvedPlan revise(Rule rule, String key, ResolvedPlan own) {
    String standIn = standIn(key);
    if (!standIn.isEmpty() && blocked.contains(standIn)) {
      return block;
    }
    if (mode == Mode.OFF) {
      return ResolvedPlan.UNLIMITED;
    }
    ProvidedPlan rates = standIn.isEmpty() ? null : overrides.get(standIn);
    if (rates != null) {
      return remember(new Sources(own, rates), () -> inMode(overridden(rule, rates, own)));
    }
    return mode == null ? own : remember(new Sources(own, this), () -> inMode(own));
  }

  private String note(String handle) {
    fingerprints.add(Handles.fingerprintIn(handle));
    return Handles.standIn(handle);
  }

  /** It is empty for a key that no change can name. */
  private String standIn(String key) {
    if (Keys.subjectIn(key) != null) {
      return key;
    }
    return fingerprints.contains(handles.fingerprint(key)) ? Handles.standIn(handles.of(key)) : "";
  }

  /**
   * It keeps the key's billing day. It is not leased, so that permits which are held do not outlast
   * it.
   */
  private ResolvedPlan overridden(Rule rule, ProvidedPlan rates, ResolvedPlan own) {
    try {
      ResolvedPlan plan =
          new ResolvedPlan("override", rule.plans().resolve(rates).specs())
              .under(options -> options.withLease(Leasing.NONE));
      return own.specs().stream()
          .map(spec -> spec.rate().calendar())
          .filter(Objects::nonNull)
          .map(Calendar::billing)
          .filter(Objects::nonNull)
          .findFirst()
          .map(plan::billed)
          .orElse(plan);
    } catch (IllegalArgumentException e) {
      unapplied.report(Overlay.overrideOf(rule.name()), String.valueOf(e.getMessage()));
      return own;
    }
  }

  private ResolvedPlan inMode(ResolvedPlan plan) {
    return mode == null || plan.specs().stream().anyMatch(LimitSpec::isStock)
        ? plan
        : plan.under(options -> options.asShadow(mode == Mode.SHADOW));
  }

  private ResolvedPlan remember(Sources sources, Supplier<ResolvedPlan> revision) {
    ResolvedPlan known = remembered.get(sources);
    if (known == null) {
      known = revision.get();
      if (remembered.size() >= MAX_REMEMBERED) {
        remembered.clear();
      }
      remembered.put(sources, known);
    }
    return known;
  }
}
