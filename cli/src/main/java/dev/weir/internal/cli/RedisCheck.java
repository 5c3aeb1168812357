package dev.weir.internal.cli;

import dev.weir.internal.config.StoreSettings;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import dev.weir.internal.store.algorithm.Algorithm;
import dev.weir.internal.store.algorithm.Quota;
import dev.weir.internal.store.connection.Diagnosis;
import dev.weir.internal.store.connection.RedisSource;
import dev.weir.internal.store.connection.RedissonInternals;
import dev.weir.internal.store.redis.Layout;
import dev.weir.internal.store.redis.RedisStore;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import org.redisson.api.RedissonClient;

/** Tries out on Redis what the limits will do there, under a key of its own that it removes. */
final class RedisCheck {
  private RedisCheck() {}

  static void run(StoreSettings settings, List<String> errors, List<String> warnings) {
    if (settings.redis().isEmpty()) {
      warnings.add("there is no Redis to test: neither the file nor WEIR_REDIS names one");
      return;
    }
    RedisSource source = settings.redis().get();
    RedissonClient client = null;
    try {
      client = source.open(RulesCommand.TIMEOUT);
      try (RedisStore redis =
          new RedisStore(
              new RedisSource.Borrowed(client),
              settings.prefix().orElse(StoreSettings.USUAL_PREFIX),
              "",
              RulesCommand.TIMEOUT,
              InstantSource.system())) {
        rehearse(redis);
        checkLayout(redis.layout(), source.sharded(), errors, warnings);
        redis.clockWarning().ifPresent(warnings::add);
      }
      checkEviction(new RedissonInternals(client, RulesCommand.TIMEOUT), warnings);
    } catch (RuntimeException e) {
      errors.add(settings + " cannot be used: " + Diagnosis.of(e));
    } finally {
      if (client != null) {
        source.close(client);
      }
    }
  }

  private static void rehearse(RedisStore redis) {
    for (Algorithm algorithm :
        List.of(Algorithm.FIXED_WINDOW, Algorithm.WEIGHTED_WINDOW, Algorithm.SLIDING_WINDOW)) {
      Budget budget = Budget.of("check", new Quota(algorithm, 3, 60_000));
      Claim claim = new Claim(budget, UUID.randomUUID().toString(), 1);
      Verdict first = ask(redis, Action.ACQUIRE, claim);
      ask(redis, Action.ACQUIRE, claim);
      ask(redis, Action.ACQUIRE, claim);
      ask(redis, Action.ACQUIRE, new Claim(budget, claim.key(), 3));
      ask(redis, Action.REFUND, claim.withReceipt(first));
      ask(redis, Action.RESET, claim);
    }
  }

  private static void checkLayout(
      Layout layout, Optional<Boolean> sharded, List<String> errors, List<String> warnings) {
    if (layout == Layout.IGNORES_TAGS) {
      errors.add("Redis is " + layout);
    } else if (layout.isSharded() && !sharded.orElse(true)) {
      errors.add("store.sharded is false, but Redis is " + layout);
    } else if (sharded.isEmpty() && (layout == Layout.SHARDED || layout == Layout.UNCERTAIN)) {
      warnings.add(
          "Redis is "
              + layout
              + ", so limits with different keys are charged in turn; store.sharded: true says"
              + " that this is meant");
    }
  }

  private static Verdict ask(RedisStore redis, Action action, Claim claim) {
    return redis.decide(action, List.of(claim), redis.deadlines().next()).join().get(0);
  }

  private static void checkEviction(RedissonInternals client, List<String> warnings) {
    for (RedissonInternals.Master master : client.masters()) {
      try {
        String policy = master.evictionPolicy();
        if (!policy.equals("noeviction")) {
          warnings.add(
              "Redis's maxmemory-policy is "
                  + policy
                  + ", so when it is full it may reset counts; use noeviction");
          return;
        }
      } catch (CompletionException e) {
        warnings.add(
            "Redis's eviction policy cannot be read, and should be noeviction: " + Diagnosis.of(e));
        return;
      }
    }
  }
}
